import { sha256Hex } from "@counterfoil/core";
import { createRedactor, findCredentials } from "@counterfoil/redact";
import {
  becomes,
  type Edit,
  functionAround,
  type MutantKind,
  nameOf,
  quoted,
  type SourceFile,
  type SyntaxNode,
} from "@counterfoil/syntax/internal";
import { calls } from "./kinds/calls.js";
import { conditions } from "./kinds/conditions.js";
import { constants } from "./kinds/constants.js";
import { operators } from "./kinds/operators.js";
import { editOf, type Mutant, type Planter } from "./mutant.js";

const PLANTERS: Planter[] = [(node, { mutation }) => mutation.editsAt(node), conditions, operators, constants, calls];

/** Tests are not expected to look at logs, and a wrong import only stops the file from loading. */
const NO_BEHAVIOUR =
  /^(require|import|debug|(\w+\.)*_?(log|logger|logging|slog)\.(debug|trace|info|log|warn|warning|error|exception|print)\w*|console\.(debug|trace))$/i;

/** A minified file is one line. */
const LONGEST_LINE = 500;

const isUnparsed = (node: SyntaxNode, { unparsed }: SourceFile) =>
  unparsed.some(({ line, endLine }) => line <= node.line && node.endLine <= endLine);

function isInert(node: SyntaxNode, file: SourceFile): boolean {
  if (node.kind === "import" || node.kind === "type" || node.kind === "annotation") return true;
  if (isUnparsed(node, file) || file.isTestOnly(node) || file.mutation.isInert(node)) return true;
  const call = node.kind === "statement" ? node.parts[0] : node;
  return call?.kind === "call" && NO_BEHAVIOUR.test(call.child("function")?.text ?? "");
}

/** Whether a function gets a probe of its own. Any other is part of the code around it. */
export const isProbed = (node: SyntaxNode, file: SourceFile) =>
  node.kind === "function" && !isUnparsed(node, file) && file.mutation.probe(node, 0).length > 0;

function subjectOf(node: SyntaxNode): string | undefined {
  const holder = functionAround(node) ?? node.ancestors().findLast(({ kind }) => kind === "assignment");
  return holder && nameOf(holder);
}

export interface PlanOptions {
  /** Functions, or the file's root. Each stands without the functions inside it. Default: everything. */
  within?: readonly SyntaxNode[];
  /** Only on these lines. */
  lines?: ReadonlySet<number>;
  /** Each of these gets a mutant of its own where it stands in a text. */
  words?: ReadonlySet<string>;
}

/** Every mutant that can be planted in a file's code, in the order of the text. Tests inside the file get none. */
export function planMutants(file: SourceFile, { within, lines, words = new Set() }: PlanOptions = {}): Mutant[] {
  const wanted = lines && [...lines];
  const isWanted = (node: SyntaxNode) => !wanted || wanted.some((line) => node.line <= line && line <= node.endLine);
  const nodes = (within ?? [file.root]).flatMap((top) => {
    const isLive = (node: SyntaxNode) =>
      node.named && isWanted(node) && !isInert(node, file) && (!within || node === top || !isProbed(node, file));
    return top.ancestors().some((outer) => isInert(outer, file)) ? [] : top.walk(isLive).filter(isLive);
  });
  const mutants = new Map<string, Mutant>();
  for (const edit of nodes.flatMap((node) => PLANTERS.flatMap((plant) => plant(node, file, words)))) {
    if (edit.replacement === edit.node.text || lines?.has(edit.node.line) === false) continue;
    const mutant = mutantOf(file, edit);
    mutants.set(`${mutant.start} ${mutant.end} ${mutant.replacement}`, mutant);
  }
  return withoutSecrets([...mutants.values()], file).sort((a, b) => a.start - b.start);
}

export function mutantOf({ path, text }: SourceFile, edit: Edit): Mutant {
  const { node, kind, replacement, end = node.end } = edit;
  const description =
    edit.description ?? `${becomes(node.text, replacement)}${contextOf(node) || columnOf(node, text)}`;
  const mutant = {
    path,
    line: node.line,
    kind,
    description,
    subject: subjectOf(node),
    start: node.start,
    end,
    replacement,
  };
  editOf.set(mutant, edit);
  return mutant;
}

/** A mutant's description quotes its code without the variable's name, which the redactor needs to spot a secret. */
function withoutSecrets(mutants: Mutant[], { text }: SourceFile): Mutant[] {
  if (mutants.length === 0) return mutants;
  const [secrets, lines, redactor] = [findCredentials(text), text.split("\n"), createRedactor({ env: {} })];
  const isMasked = (line = "") => redactor.text(line) !== line;
  return mutants.filter(
    (mutant) =>
      !secrets.some(({ start, end }) => start < mutant.end && mutant.start < end) &&
      !(editOf.get(mutant)?.node.kind === "string" && isMasked(lines[mutant.line - 1])),
  );
}

const COARSEST_FIRST: MutantKind[] = [
  "return_value",
  "condition",
  "operator",
  "boundary",
  "dropped_call",
  "dropped_part",
  "constant",
];

/**
 * The same order for the same seed. It takes one mutant of each kind from each subject before it takes a second,
 * so that a run that is cut short has still tried a little of everything.
 */
export function orderMutants(mutants: readonly Mutant[], seed = ""): Mutant[] {
  const taken = new Map<string, number>();
  return mutants
    .map((mutant) => ({
      mutant,
      lot: sha256Hex(JSON.stringify([seed, mutant.path, mutant.subject, mutant.description])),
    }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ mutant }) => {
      const group = JSON.stringify([mutant.path, mutant.subject, mutant.kind]);
      const round = taken.get(group) ?? 0;
      taken.set(group, round + 1);
      return { mutant, rank: round * COARSEST_FIRST.length + COARSEST_FIRST.indexOf(mutant.kind) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ mutant }) => mutant);
}

/** A bare number or `true` tells a reader nothing of what went wrong. */
function contextOf({ text, parent }: SyntaxNode): string {
  const around = parent?.text.includes(" ") ? parent : parent?.parent;
  // Quoted text may be a secret.
  const isPlain = around && /^[^\n"'`]{1,50}$/.test(around.text);
  return /^[\w.]{1,5}$/.test(text) && isPlain ? ` in ${quoted(around.text)}` : "";
}

/** Tells apart two pieces of one line that read the same. */
function columnOf(node: SyntaxNode, source: string): string {
  const start = source.lastIndexOf("\n", node.start) + 1;
  const line = source
    .slice(start, start + LONGEST_LINE)
    .split("\n", 1)
    .join();
  return line.indexOf(node.text) === line.lastIndexOf(node.text) ? "" : ` in column ${node.start - start + 1}`;
}
