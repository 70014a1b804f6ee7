// The text around each test in which it may cite a criterion.
import { argumentsOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax/internal";

type Test = SourceFile["tests"][number];

export interface Remark {
  /** A `title` is a test's own name, and a `group` that of a class or block around it. */
  kind: "title" | "group" | "tag" | "comment";
  text: string;
  line: number;
  tests: Test[];
  /** It heads a file or group, so it speaks only for the tests that cite nothing themselves. */
  isHeader?: boolean;
}

/** Lines that say that a criterion is still to be tested, and tests that are commented out. */
const DISCLAIMER =
  /\b(TODO|FIXME)\b|\b(not|never|n't) (yet )?(be )?(cover|test|implement|validat|verif|check)(s|e|es|y|ed|ied)?\b|\b(untested|out of scope|(covered|tested) (elsewhere|in|by))\b|^\W*((x?it|test|describe)(\.\w+)*\(|(async )?def test|func Test|fn \w+\(|@pytest\.)/i;
const RULER = /([-=─━═#*])\1\1/;
const CLAIM = /\b(validates|verifies|covers)\b/i;

export function remarksIn(source: SourceFile): Remark[] {
  const held = testsByNode(source);
  return [...namesAndTags(source, held), ...docstrings(source, held), ...comments(source, held)];
}

/** The tests at or inside each node that has any. */
function testsByNode({ tests }: SourceFile): Map<SyntaxNode, Test[]> {
  const held = new Map<SyntaxNode, Test[]>();
  for (const test of tests) {
    for (const node of new Set(test.nodes.flatMap((each) => [each, ...each.ancestors()]))) {
      const list = held.get(node) ?? [];
      list.push(test);
      held.set(node, list);
    }
  }
  return held;
}

function namesAndTags({ tests }: SourceFile, held: Map<SyntaxNode, Test[]>): Remark[] {
  const names = tests.flatMap((test) =>
    test.names.map((text, at): Remark => {
      return { kind: at === test.names.length - 1 ? "title" : "group", text, line: test.line, tests: [test] };
    }),
  );
  const tags = [...held].flatMap(([node, tests]) =>
    tagsOf(node).map(({ text, line }): Remark => ({ kind: "tag", text, line, tests })),
  );
  return [...names, ...tags];
}

function tagsOf(node: SyntaxNode): SyntaxNode[] {
  const isMark = ({ text }: SyntaxNode) => !/^@[\w.]*\b(parametrize|skip\w*|xfail|patch|given|example)\b/.test(text);
  if (node.type === "attribute_item") return [node];
  if (node.type === "decorated_definition")
    return node.parts.filter((part) => part.type === "decorator" && isMark(part));
  if (node.kind === "call") return argumentsOf(node).filter(({ type }) => type === "object");
  return node.parts.filter((part) => part.kind === "statement" && part.text.startsWith("pytestmark"));
}

const isDocstring = (node: SyntaxNode | undefined) => node?.kind === "statement" && node.parts[0]?.kind === "string";

function docstrings({ language, root }: SourceFile, held: Map<SyntaxNode, Test[]>): Remark[] {
  return (language === "python" ? [...held] : []).flatMap(([node, tests]): Remark[] => {
    const first = (node === root ? root : node.child("body"))?.parts[0];
    if (!first || !isDocstring(first)) return [];
    return [
      { kind: "comment", text: claimed(first.text), line: first.line, tests, isHeader: node.kind !== "function" },
    ];
  });
}

const claimed = (text: string) => text.replace(/^.*$/gm, (line) => (DISCLAIMER.test(line) ? "" : line));

interface Comment {
  text: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
  /** Code stands before it on its line. */
  trails: boolean;
}

/** Comments on adjacent lines are one. */
function commentBlocks(source: SourceFile): Comment[] {
  const blocks: Comment[] = [];
  for (const { text, start, end, line } of source.comments) {
    const trails = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start).trim() !== "";
    const own = {
      text: text.trimEnd(),
      start,
      end,
      line,
      endLine: line + text.trimEnd().split("\n").length - 1,
      trails,
    };
    const last = blocks.at(-1);
    if (!last || last.trails || trails || last.endLine + 1 !== line) blocks.push(own);
    else Object.assign(last, { text: `${last.text}\n${own.text}`, end, endLine: own.endLine });
  }
  return blocks;
}

function comments(source: SourceFile, held: Map<SyntaxNode, Test[]>): Remark[] {
  const blocks = commentBlocks(source);
  const own = new Map(source.tests.map((test) => [test.nodes.at(-1), test]));
  return blocks.flatMap((comment, at): Remark[] => {
    const text = claimed(comment.text);
    const sectionEnd = () => blocks.find((each, index) => index > at && RULER.test(each.text))?.start;
    const scope = scopeOf(comment, source.root, held, own, sectionEnd);
    return [{ kind: "comment", text, line: comment.line, ...scope }];
  });
}

/** The tests that a comment speaks of: the one that it is in or above, else those of the section that it heads. */
function scopeOf(
  comment: Comment,
  root: SyntaxNode,
  held: Map<SyntaxNode, Test[]>,
  own: Map<SyntaxNode | undefined, Test>,
  sectionEnd: () => number | undefined,
): Pick<Remark, "tests" | "isHeader"> {
  const holder = innermostAround(comment, root);
  const around = [holder, ...holder.ancestors()].find((node) => own.has(node));
  const testsIn = (node: SyntaxNode | undefined) => (node && held.get(node)) ?? [];
  const siblings = holder.parts.flatMap((part) => (opensWith(part, comment) ? part.parts : part));
  const following = siblings.findIndex(({ start }) => start >= comment.end);
  const [before, after] = following < 0 ? [siblings, []] : [siblings.slice(0, following), siblings.slice(following)];
  const [previous, next] = [before.at(-1), after.find((node) => node.type !== "attribute_item" || held.has(node))];

  if (comment.trails && testsIn(previous).length > 0) return { tests: testsIn(previous) };
  if (holder.type === "decorated_definition") return { tests: testsIn(holder) };
  const isBanner = RULER.test(comment.text.replace(/^\s*(\/[/*]+|#)|\*+\/$|\*\*/gm, "")) && !around;
  if (isBanner && held.has(holder)) {
    const end = sectionEnd() ?? holder.end;
    return { tests: after.filter(({ start }) => start < end).flatMap(testsIn), isHeader: true };
  }
  if (testsIn(next).length > 0 && !comment.trails) return { tests: testsIn(next) };
  if (around) return { tests: testsIn(around) };
  const isPreamble = (node: SyntaxNode) =>
    node.kind === "import" ||
    isDocstring(node) ||
    /^(package_clause|identifier|argument_list)$|^hash_bang/.test(node.type) ||
    /\brequire\(/.test(node.text.slice(0, 200));
  const isOnHelper = next && !isPreamble(next) && next.line <= comment.endLine + 1 && !CLAIM.test(comment.text);
  if (isOnHelper || (comment.trails && previous)) return { tests: [] };
  if (before.every(isPreamble)) return { tests: testsIn(holder), isHeader: true };
  return { tests: CLAIM.test(comment.text) ? testsIn(after.find((node) => held.has(node))) : [] };
}

/** A parser may put a comment before a body's first statement outside that body. */
const opensWith = (part: SyntaxNode, { end }: Comment) =>
  (part.kind === "block" || part.type === "statement_list") && part.start >= end;

function innermostAround({ start, end }: Comment, root: SyntaxNode): SyntaxNode {
  let holder = root;
  for (let inner: SyntaxNode | undefined = root; inner; ) {
    holder = inner;
    inner = holder.children.find((child) => child.start <= start && end <= child.end);
  }
  return holder;
}
