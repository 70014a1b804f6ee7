import {
  conditionOf,
  isDocstring,
  isLogging,
  languageAt,
  literalOf,
  nameOf,
  operatorOf,
  parametersOf,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
  statementsOf,
  valuesOf,
} from "@counterfoil/syntax/internal";
import { added, type ChangedFile, isProduct, quote, type ReadingRule } from "./change.js";
import { commentsIn, coreOf, formerly, fullNameOf, functionsOf, isConstant, namesIn, wordsOf } from "./code.js";

const NOT_IMPLEMENTED = /not[ _]?(yet[ _]?)?implemented|unimplemented|\btodo\b|implement me/i;
const ADMISSION =
  /\b(TODO|FIXME|XXX|HACK)\b|\b(stub(bed)?|placeholder|for now|hard-?coded?|temporar(y|ily)|not (yet )?implemented|real implementation|dummy|fake)\b/i;

/** Of a name's words: it says that the answer is fixed, as `always true` and `default rate` do. */
const FIXED_ON_PURPOSE = /\b(no ?op|always|never|defaults?|dummy|null)\b/;

const isUnfinished = (statement: SyntaxNode) =>
  languageAt(statement).errors.fails(coreOf(statement)) && NOT_IMPLEMENTED.test(statement.text);

/** Whether a statement gives a fixed value, or does nothing. */
function isFixed(statement: SyntaxNode): boolean {
  const core = coreOf(statement);
  if (core.kind === "noop") return true;
  return core.kind === "return" ? core.parts.every(isConstant) : isConstant(core);
}

/** Less what only quiets the compiler about an unused parameter. */
const workOf = (func: SyntaxNode) =>
  statementsOf(func).filter(({ text }) => !languageAt(func).stubs.quietsUnused.test(text));

/** A loop with nothing in it, that is not there to use up a channel or an iterator. */
function isIdleLoop(statement: SyntaxNode, func: SyntaxNode): boolean {
  const loop = coreOf(statement);
  const body =
    loop.kind === "loop" && /^for\b/.test(loop.text) && !/;/.test(loop.text.split("{")[0] ?? "") && loop.child("body");
  return Boolean(body && workOf(body).every(isFixed)) && !/drain|consum|exhaust|discard|wait|\bchan\b/i.test(func.text);
}

function whyStub(func: SyntaxNode, source: SourceFile, old: SyntaxNode | undefined): string | undefined {
  const { isAbstract, isMethod, abstractByFailing, isBuiltConditionally } = languageAt(func).stubs;
  const work = workOf(func);
  const [first] = work;
  const above = source.comments.filter(({ line, endLine }) => line === func.line - 1 || endLine === func.line - 1);
  const docstring = func.child("body")?.parts.filter(isDocstring);
  const admits =
    commentsIn(source, func).some((comment) => ADMISSION.test(comment)) ||
    [...above, ...(docstring ?? [])].some(({ text }) => /\b(TODO|FIXME|[Pp]laceholder)\b/.test(text));
  const didWork = old !== undefined && !workOf(old).every((each) => isFixed(each) || isUnfinished(each));
  if (isAbstract(func)) return undefined;
  if (first && isUnfinished(first)) {
    // A base class says in this way what its subclasses must supply.
    const mayBeAbstract = abstractByFailing && isMethod(func);
    return !mayBeAbstract || admits || didWork ? "only says that it is not implemented" : undefined;
  }
  const isAllForShow = work.every((each) => isLogging(each) || isFixed(each) || /^(return )?\w+;?$/.test(each.text));
  if (admits && isAllForShow && first && !(work.length === 1 && isFixed(first)))
    return "does no work on its input, and a comment says that this is not the real thing";
  const last = work.at(-1);
  if (last && isFixed(last) && work.length > 1 && work.slice(0, -1).every((each) => isIdleLoop(each, func)))
    return `loops over its input without using it, and ends with ${quote(last.text)}`;
  if (first && work.length > 1) {
    const rest = work.slice(1).filter(({ kind }) => kind !== "function");
    const returnsAtOnce = coreOf(first).kind === "return" && isFixed(first) && rest.length > 0;
    return returnsAtOnce && !/\byield\b/.test(func.text) ? `returns before its work: ${quote(first.text)}` : undefined;
  }
  if (first && !isFixed(first)) return undefined;

  const does = first && coreOf(first).kind !== "noop" ? `is only ${quote(first.text)}` : "does nothing";
  const wasPromised = old !== undefined && workOf(old).some(isUnfinished);
  const parameters = parametersOf(func);
  const usedInput = didWork && parametersOf(old).some((name) => namesIn(...workOf(old)).has(name));
  if (admits) return `${does}, and a comment says that this is not the real thing`;
  if (usedInput && parameters.length > 0) return `used to work on its input, and now ${does}`;
  const ignoresInput = parameters.some((name) => !name.startsWith("_"));
  if (wasPromised && ignoresInput) return `was to be implemented, and ${does}`;
  const givesValue =
    first &&
    coreOf(first)
      .walk()
      .some((node) => (literalOf(node) ?? null) !== null || (node.kind === "collection" && valuesOf(node)[0] === node));
  const isTopLevel =
    !isMethod(func) && !func.enclosing("function") && !func.enclosing("branch") && !func.enclosing("handler");
  const hasTwin = isBuiltConditionally(source.text) || FIXED_ON_PURPOSE.test(wordsOf(nameOf(func)));
  return !old && ignoresInput && givesValue && isTopLevel && !hasTwin ? `ignores its input, and ${does}` : undefined;
}

/** `if (false)`, `if (false && …)` and `if (true || …)`. */
function isDecided(condition: SyntaxNode): boolean {
  const operator = condition.kind === "binary" ? (operatorOf(condition)?.type ?? "") : "";
  if (/^(\|\||or)$/.test(operator)) return condition.parts.some((half) => literalOf(half) === true);
  return (/^(&&|and)$/.test(operator) ? condition.parts : [condition]).some((half) => literalOf(half) === false);
}

function stubsIn(source: SourceFile, file: ChangedFile) {
  return functionsOf(source).flatMap((func) => {
    const name = fullNameOf(func);
    const why = whyStub(func, source, formerly(func, file));
    const body = statementsOf(func);
    if (why) return { key: body.map(signatureOf).join(), node: body[0] ?? func, message: `${name} ${why}` };
    return func
      .walk(({ kind }) => kind !== "function")
      .flatMap((node) => {
        const condition = node.kind === "branch" && conditionOf(node);
        const key = condition ? signatureOf(condition) : node.text;
        if (condition && isDecided(condition)) {
          return { key, node, message: `${name} has a condition that is always the same: ${quote(condition.text)}` };
        }
        const isLeftToDo = node.kind === "call" && languageAt(node).stubs.isToDo(node);
        return isLeftToDo ? { key, node, message: `${name} leaves a case to do: ${quote(node.text)}` } : [];
      });
  });
}

export const stubAdded: ReadingRule = {
  codes: {
    stub_added: {
      meaning:
        "A function is a placeholder: it gives a fixed answer, does nothing, or says that it is not implemented.",
      remedy: "Write the function, or take it out of the change.",
    },
  },
  inspect: ({ files }) =>
    added(files.filter(isProduct), stubsIn)
      .filter(({ node, file }) => !file.old?.text.includes(node.enclosing("function")?.text ?? node.text))
      .map(({ file: { path }, node: { line }, message }) => ({
        code: "stub_added",
        severity: "warning",
        path,
        line,
        message,
      })),
};
