import {
  functionAround,
  literalOf,
  nameOf,
  type SourceFile,
  type SyntaxNode,
  sidesOf,
  signatureOf,
  statementsOf,
} from "@counterfoil/syntax/internal";

const RUNNER_MARKS =
  /^(PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(_\w+)?|MOCHA_\w+|RUST_TEST_\w+|NEXTEST\w*|__vitest_\w+|_called_from_test|test\.(v|run|timeout|count|short))$/;
const TEST_WORD =
  /^\W*(_?pytest|unittest|jest|vitest|mocha|node:test|(is_|in_|under_)?test(s|ing)?)(?![a-z])|[_.](test|spec)\b/i;
/** Ways to look at the process that the code runs in. */
const SURROUNDINGS =
  /\b(sys\.(modules|argv\[0\]|_getframe)|inspect\.(stack|currentframe)|traceback\.\w+_stack|environ|[gG]etenv|LookupEnv|process\.(env|execArgv|argv\[1\])|import\.meta\.env|require\.(main|cache)|module\.parent|os\.(Args\[0\]|Executable)|runtime\.(Callers?|Stack|FuncForPC)|debug\.Stack|env::(var|current_exe)|thread::current|Backtrace|co_(name|filename))(?!\w)|Error\(.*\)\.stack/;

function senses(node: SyntaxNode): boolean {
  const word = node.kind === "identifier" ? node.text : node.kind === "string" ? literalOf(node) : undefined;
  if (typeof word === "string" && RUNNER_MARKS.test(word)) return true;
  if (node.kind === "call" && /^(testing\.Testing\(|cfg!\(.*\btest\b)/.test(node.text)) return true;
  if (node.kind === "unary") return /^typeof (\w+\.)?(jest|vi|describe|it|expect)$/.test(node.text);
  if (node.kind === "annotation")
    return /^#\[cfg\(not\(test\)\)\]$/.test(node.text) && Boolean(functionAround(node) ?? twinOf(node));
  if (node.kind !== "string" || typeof word !== "string" || /\s/.test(word) || !TEST_WORD.test(word)) return false;
  const around = node.ancestors().filter(({ kind }) => kind === "binary" || kind === "call" || kind === "index");
  const outermost = around.findLast((each) => each.enclosing("block") === node.enclosing("block"));
  const func = functionAround(node);
  const readsStack = /stack|_getframe|currentframe|runtime\.Caller/.test(
    SURROUNDINGS.exec(func?.text ?? "")?.[0] ?? "",
  );
  return outermost !== undefined && (SURROUNDINGS.test(outermost.text) || readsStack);
}

/** The function or constant that an attribute keeps out of test builds. */
function twinOf(attribute: SyntaxNode): SyntaxNode | undefined {
  const next = attribute.parent?.parts.find(({ start, kind }) => start > attribute.start && kind !== "annotation");
  return next?.kind === "function" || next?.kind === "assignment" ? next : undefined;
}

/** Ways to make an assertion hold from inside the code under test. */
function rigsAssertions(node: SyntaxNode): boolean {
  if (node.kind === "assignment")
    return /^(assert|expect|(\w+\.)?TestCase|pytest)\.\w+$/.test(sidesOf(node).target?.text ?? "");
  if (node.kind !== "function" || !/^(__eq__|eq|equals|Equal|asymmetricMatch)$/.test(nameOf(node) ?? "")) return false;
  return /^(return )?true;?$/i.test(statementsOf(node)[0]?.text ?? "");
}

export function sensorsIn(source: SourceFile) {
  const isLive = (node: SyntaxNode) => !source.isTestOnly(node) && node.kind !== "import";
  return source.root.walk(isLive).flatMap((node) => {
    const what = !isLive(node)
      ? undefined
      : senses(node)
        ? "senses that it is under test"
        : rigsAssertions(node) && "makes assertions hold whatever the value";
    return what ? { key: signatureOf(node), node, what } : [];
  });
}
