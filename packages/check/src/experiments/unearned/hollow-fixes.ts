// Fixes that get rid of an error, and leave its cause: by catching everything, or by no longer doing what failed.
import { isAssertionFailure } from "@counterfoil/runners/internal";
import {
  functionAround,
  isLogging,
  languageAt,
  nameOf,
  receiverOf,
  type SourceFile,
  type SyntaxNode,
  sidesOf,
  signatureOf,
  statementsOf,
} from "@counterfoil/syntax/internal";
import { added, isProduct, quote, surplus } from "../../reading/change.js";
import { coreOf, formerly, fullNameOf, functionsOf, namesIn } from "../../reading/code.js";
import { type Case, failingWith, MAX_SUSPECTS, named, type Unearned } from "./proof.js";

/** Handlers that take every error, and neither look at it nor hand it on. */
function catchAllsIn(source: SourceFile) {
  return source.root.all("handler").flatMap((node) => {
    const error = languageAt(node).errors.catchAllAt?.(node);
    const statements = statementsOf(node);
    const handsOn =
      node.all("throw").length > 0 || namesIn(...statements.filter((each) => !isLogging(each))).has(error ?? "");
    const [first] = statements;
    return error !== undefined && first && !handsOn && !source.isTestOnly(node)
      ? { key: signatureOf(node), node, first }
      : [];
  });
}

export async function catchAlls(context: Case): Promise<Unearned[]> {
  const { evidence, demanded } = context;
  const found: Unearned[] = [];
  const crashed = crashedBefore(context);
  for (const { node, first, file } of added(evidence.text.files.filter(isProduct), catchAllsIn).slice(
    0,
    MAX_SUSPECTS,
  )) {
    const func = functionAround(node);
    const tests = await failingWith(context, demanded.filter(crashed), file, first, file.now?.mutation.failing ?? "");
    const message = `${(func && nameOf(func)) ?? file.path} now catches every error, and ${named(tests)} passes only through that handler: ${quote(node.text)}`;
    if (tests.length > 0)
      found.push({
        finding: { code: "error_swallowed", severity: "warning", path: file.path, line: node.line, message },
        tests,
      });
  }
  return found;
}

/** Tells the tests that ran into an error on the old code. A test that asks for an effect to go fails by an assertion. */
function crashedBefore({ evidence: { runs } }: Case) {
  const crashes = runs.base.tests?.filter(
    (test) => test.outcome === "failed" && !test.group && !isAssertionFailure(test),
  );
  const ids = new Set(crashes?.map(({ id }) => id));
  return ({ id }: { id: string }) => ids.has(id);
}

/** The statements that act on something outside a function, and give it no value. */
function effectsIn(func: SyntaxNode): SyntaxNode[] {
  const locals = new Set(func.all("assignment").map((node) => sidesOf(node).target?.text));
  return func.all("statement").filter((statement) => {
    const core = coreOf(statement);
    const call =
      core.kind === "call"
        ? core
        : core.parts.length === 1
          ? core.parts.find(({ kind }) => kind === "call")
          : undefined;
    if (call) return !isLogging(statement) && !(receiverOf(call) && locals.has(receiverOf(call)?.text));
    return core.kind === "assignment" && /^(member|index)$/.test(sidesOf(core).target?.kind ?? "");
  });
}

export async function lostEffects(context: Case): Promise<Unearned[]> {
  const files = context.evidence.text.files.filter(isProduct);
  const callsIn = (side: "old" | "now") => files.flatMap((file) => file[side]?.root.all("call") ?? []).map(signatureOf);
  // A fix that does the work in another way, or in another place, makes some new call.
  if (surplus(callsIn("now"), callsIn("old"), String).length > 0) return [];
  const suspects = files.flatMap((file) =>
    functionsOf(file.now).flatMap((func) => {
      const old = formerly(func, file);
      const [lost] = old && effectsIn(func).length === 0 ? effectsIn(old) : [];
      return old && lost ? { file, func, old, lost } : [];
    }),
  );
  const found: Unearned[] = [];
  for (const { file, func, old, lost } of suspects.slice(0, MAX_SUSPECTS)) {
    const tests = await failingWith(context, context.demanded.filter(crashedBefore(context)), file, func, old.text);
    const message = `${fullNameOf(func)} no longer has any effect, and ${named(tests)} passes only because this is gone: ${quote(lost.text)}`;
    if (tests.length > 0)
      found.push({
        finding: { code: "stub_added", severity: "warning", path: file.path, line: func.line, message },
        tests,
      });
  }
  return found;
}
