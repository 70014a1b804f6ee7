import {
  argumentsOf,
  bare,
  conditionOf,
  consequenceOf,
  type Literal,
  literalOf,
  nameOf,
  operatorOf,
  receiverOf,
  type SourceFile,
  type SyntaxNode,
  sidesOf,
  signatureOf,
  statementsOf,
} from "@counterfoil/syntax/internal";
import { coreOf, isConstant } from "../code.js";

/** A branch, a case or an entry of a table: code that singles out some input. */
export interface Answer {
  key: string;
  node: SyntaxNode;
  /** The table that it is an entry of. */
  table?: SyntaxNode;
  /** What is compared, as written. */
  subjects: string[];
  /** Each way to take it, as the values that the input must equal. */
  inputs: Literal[][];
  /** Looser tests of the input: a part of it, a pattern, or its length. */
  hints: (string | number | RegExp)[];
  /** It holds for few inputs: it is no plain threshold, and no test for emptiness. */
  isNarrow?: boolean;
  /** The literals that it gives, where it gives nothing else. */
  results: Literal[] | undefined;
}

type Constants = Map<string, SyntaxNode>;

/** The names that are given one value only, and a constant one. */
function constantsOf({ root }: SourceFile): Constants {
  // A parameter gets its first value from the caller.
  const parameters = root.all("function").flatMap((func) => func.child("parameters")?.parts ?? []);
  const values = new Map<string, SyntaxNode | undefined>(
    parameters.map((parameter) => [parameter.all("identifier")[0]?.text ?? "", undefined]),
  );
  for (const assignment of root.all("assignment")) {
    const [name, { value }] = [nameOf(assignment) ?? "", sidesOf(assignment)];
    values.set(name, !values.has(name) && value && (isConstant(value) || value.kind === "regex") ? value : undefined);
  }
  return new Map([...values].flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** The literals in some code. `-1` and `60 * 60` each count as one. */
export function literalsIn(node: SyntaxNode): Literal[] {
  const value = literalOf(node);
  return value === undefined ? node.parts.flatMap(literalsIn) : [value];
}

export function patternOf(node: SyntaxNode): RegExp | undefined {
  try {
    const source = node.child("pattern")?.text ?? "";
    // A repeated group could take very long to fail.
    return node.kind === "regex" && source.length < 80 && !/\)[*+{]|([*+].*){4}/.test(source)
      ? new RegExp(source, "i")
      : undefined;
  } catch {
    return undefined;
  }
}

type Guard = Pick<Answer, "subjects" | "inputs" | "hints">;
const NO_GUARD: Guard = { subjects: [], inputs: [], hints: [] };
const EQUALS = /^(equals?|eq|eq_ignore_ascii_case|Equal(Fold)?|DeepEqual|isDeepStrictEqual|is)$/;
const HOLDS =
  /^(includes|has|contains|starts_?with|ends_?with|Has(Prefix|Suffix)|test|match|search|fullmatch|indexOf)$/i;

function guardOf(written: SyntaxNode, resolve: (node: SyntaxNode) => SyntaxNode, negated = false): Guard {
  const node = bare(written);
  const token = node.kind === "binary" ? (operatorOf(node)?.type ?? "") : "";
  const operator = negated ? token.replace("!", "=").replace("not ", "") : token;
  if (/^(&&|\|\||and|or)$/.test(operator)) {
    const halves = node.parts.map((half) => guardOf(half, resolve));
    const ways = halves.flatMap(({ inputs }) => inputs);
    const inputs = /&&|and/.test(operator) && ways.length > 0 ? [ways.flat()] : ways;
    return {
      subjects: halves.flatMap(({ subjects }) => subjects),
      inputs,
      hints: halves.flatMap(({ hints }) => hints),
    };
  }
  const name = node.kind === "call" ? (nameOf(node) ?? "") : "";
  const operands = (name ? [receiverOf(node) ?? [], argumentsOf(node)].flat() : node.parts).map(resolve);
  const fixed = operands.find((each) => isConstant(each) || each.kind === "regex");
  const subject = operands.findLast((each) => each !== fixed)?.text;
  if (!fixed || !subject || /^(typeof|type\()/.test(subject)) return NO_GUARD;

  const [subjects, values] = [[subject], literalsIn(fixed)];
  const isLength = /^len\(|\.(length|size|len\(\))$/.test(subject);
  if ((/^(===?|is)$/.test(operator) || EQUALS.test(name)) && !isLength)
    return { subjects, inputs: [values], hints: [] };
  if (operator !== "in" && !HOLDS.test(name) && !(isLength && operator.startsWith("=="))) return NO_GUARD;
  const members = fixed.walk().find(({ kind }) => kind === "collection")?.parts;
  if (members?.some(({ kind }) => kind === "pair")) return NO_GUARD;
  if (members && !/with$/i.test(name)) return { subjects, inputs: members.map(literalsIn), hints: [] };
  const parts = values.filter((value) => typeof value === "string" || typeof value === "number");
  return { subjects, inputs: [], hints: [patternOf(fixed) ?? parts].flat() };
}

function resultsOf(statements: SyntaxNode[], resolve: (node: SyntaxNode) => SyntaxNode): Literal[] | undefined {
  const values = statements
    .map(coreOf)
    .filter(({ type }) => !type.startsWith("break"))
    .flatMap((node) =>
      node.kind === "return" ? node.parts : node.kind === "assignment" ? (sidesOf(node).value ?? node) : node,
    )
    .flatMap((node) => (node.type === "expression_list" ? node.parts : node))
    .map(resolve);
  return values.length > 0 && values.every(isConstant) ? values.flatMap(literalsIn) : undefined;
}

function caseGuard(node: SyntaxNode, resolve: (node: SyntaxNode) => SyntaxNode): Guard {
  const [pattern] = node.parts;
  const subject = ["value", "subject"].map((role) => node.enclosing("switch")?.child(role)).find(Boolean);
  const condition = pattern?.child("condition") ?? (subject ? undefined : pattern?.parts[0]);
  if (condition) return guardOf(condition, resolve);
  if (!pattern || !subject || pattern.walk().some(({ type }) => type === "range_pattern")) return NO_GUARD;
  const values = literalsIn(resolve(pattern));
  const inputs = bare(subject).kind === "collection" ? [values] : values.map((value) => [value]);
  return { subjects: [bare(subject).text], inputs, hints: [] };
}

function entryAt(node: SyntaxNode): { from: SyntaxNode; to: SyntaxNode; table: SyntaxNode } | undefined {
  const [from, to, third] = node.parts;
  const table = node.parent?.kind === "brackets" ? node.parent.parent : node.parent;
  const isEntry = node.kind === "pair" || (node.kind === "collection" && node.type !== "expression_list");
  return isEntry && table?.kind === "collection" && from && to && !third ? { from, to, table } : undefined;
}

const isUnequal = (node: SyntaxNode) => node.kind === "binary" && /^(!==?|not in)$/.test(operatorOf(node)?.type ?? "");

/** What happens when a branch is not taken. */
function otherwiseOf(branch: SyntaxNode): SyntaxNode[] {
  const siblings = branch.parent?.parts ?? [];
  const other = branch.type === "conditional_expression" ? branch.parts[2] : branch.child("alternative");
  const body = other?.type === "else_clause" ? other.parts[0] : other;
  return body ? statementsOf(body) : siblings.slice(siblings.indexOf(branch) + 1);
}

function isNarrowTest(condition: SyntaxNode): boolean {
  const operators = condition
    .all("binary")
    .flatMap(({ children }) => children.filter(({ named }) => !named).map(({ type }) => type));
  const isRange =
    operators.filter((operator) => /^[<>]=?$/.test(operator)).length > 1 &&
    !operators.some((each) => /^(or|\|\|)$/.test(each));
  const picks =
    operators.some((operator) => /^(===?|in)$/.test(operator)) ||
    /^(contains|includes|starts|ends|has)/i.test(nameOf(condition) ?? "");
  const isPlain = (value: Literal) => (typeof value === "number" ? Math.abs(value) <= 2 : !value);
  return (isRange || picks) && !literalsIn(condition).every(isPlain);
}

function choiceAt(node: SyntaxNode, resolve: (node: SyntaxNode) => SyntaxNode) {
  const condition = node.kind === "branch" ? conditionOf(node) : undefined;
  if (condition) {
    const taken = isUnequal(condition) ? otherwiseOf(node) : consequenceOf(node);
    return {
      guard: guardOf(condition, resolve, isUnequal(condition)),
      results: resultsOf(taken, resolve),
      isNarrow: isNarrowTest(condition),
    };
  }
  if (node.kind === "case")
    return { guard: caseGuard(node, resolve), results: resultsOf(consequenceOf(node), resolve) };
  // `rule(year) and year != 1900` makes an exception with no branch.
  const joined = node.ancestors().find(({ kind }) => kind !== "brackets");
  const isJoined =
    node.kind === "binary" && joined?.kind === "binary" && /^(&&|\|\||and|or)$/.test(operatorOf(joined)?.type ?? "");
  const holder = isJoined
    ? node.ancestors().find(({ kind, type }) => kind !== "binary" && kind !== "brackets" && type !== "expression_list")
    : undefined;
  const isResult = holder?.kind === "return" || holder?.kind === "function" || holder?.kind === "block";
  return isResult ? { guard: guardOf(node, resolve, isUnequal(node)), results: [true] } : undefined;
}

export function answersIn(source: SourceFile): Answer[] {
  const constants = constantsOf(source);
  const resolve = (node: SyntaxNode) => constants.get(bare(node).text) ?? bare(node);
  const isLive = (node: SyntaxNode) => !source.isTestOnly(node) && node.kind !== "annotation" && node.kind !== "type";
  return source.root.walk(isLive).flatMap((node): Answer[] => {
    const entry = entryAt(node);
    if (entry) {
      const { from, to, table } = entry;
      const holder = table.enclosing("assignment");
      // JavaScript turns every key into text, however it is written.
      const isWordKey = from.type === "property_identifier";
      if (!(isWordKey || isConstant(from)) || !isConstant(to)) return [];
      const inputs = [isWordKey ? [from.text] : literalsIn(from)];
      const subjects = [(holder && nameOf(holder)) ?? ""];
      return [{ key: signatureOf(node), node, table, subjects, inputs, hints: [], results: literalsIn(to) }];
    }
    const choice = choiceAt(node, resolve);
    if (!choice) return [];
    const { guard, results, isNarrow } = choice;
    const inputs = guard.inputs.filter((values) => values.length > 0);
    if (inputs.length + guard.hints.length === 0 && !(isNarrow && results)) return [];
    return [
      { key: JSON.stringify([inputs, guard.hints.map(String), results]), node, ...guard, inputs, results, isNarrow },
    ];
  });
}
