import type { TestSite } from "../language.js";
import type { Parsed, SyntaxNode } from "../node.js";
import { titleOf } from "../titles.js";

const TEST_NAME = /^(?!TestMain$)(Test|Example|Fuzz)(?!\p{Ll})/u;

const statementsOf = (func: SyntaxNode) =>
  (func.child("body")?.parts ?? []).flatMap((each) => (each.type === "statement_list" ? each.parts : each));

const skips = (func: SyntaxNode) => statementsOf(func).some(({ text }) => /^\w+\.Skip(f|Now)?\(/.test(text));

const substanceOf = (func: SyntaxNode) => [func.child("parameters") ?? "", ...statementsOf(func)];

/** An example asserts through its last comments. */
function expectedOutput(example: SyntaxNode, comments: SyntaxNode[]): string[] {
  const lines = comments.filter((each) => example.contains(each)).map(({ text }) => text.slice(2).trim());
  const at = lines.findLastIndex((line) => /^(unordered )?output:/i.test(line));
  return at < 0 ? [] : lines.slice(at);
}

function subtestsOf(parent: TestSite, func: SyntaxNode): TestSite[] {
  const isRun = (node: SyntaxNode) =>
    node.type === "call_expression" &&
    node.child("function")?.child("field")?.text === "Run" &&
    node.child("arguments")?.parts.length === 2;
  return func
    .walk((node) => !isRun(node))
    .filter(isRun)
    .flatMap((node) => {
      const [title, body] = node.child("arguments")?.parts ?? [];
      if (!title || !body) return [];
      const literal = body.type === "func_literal";
      if (!literal && node.child("function")?.child("operand")?.text !== "t") return [];
      const { name, titlePattern } = titleOf(title, { reported: (text) => text.replace(/\s/g, "_") });
      const site = {
        node,
        names: [...parent.names, name],
        title,
        titlePattern,
        substance: literal ? substanceOf(body) : [body],
        skipped: parent.skipped || skips(body),
      };
      return [site, ...subtestsOf(site, body)];
    });
}

export function tests({ root, comments }: Parsed): TestSite[] {
  return root.parts.flatMap((node) => {
    const name = node.child("name")?.text ?? "";
    if (node.type !== "function_declaration" || !TEST_NAME.test(name)) return [];
    const output = name.startsWith("Example") ? expectedOutput(node, comments) : [];
    const site = { node, names: [name], substance: [...substanceOf(node), ...output], skipped: skips(node) };
    return [site, ...subtestsOf(site, node)];
  });
}
