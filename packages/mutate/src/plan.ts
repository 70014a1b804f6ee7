import { sha256Hex } from "@counterfoil/core";
import { functionAround, nameOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax";
import { calls } from "./kinds/calls.js";
import { conditions } from "./kinds/conditions.js";
import { constants } from "./kinds/constants.js";
import { operators } from "./kinds/operators.js";
import { returns } from "./kinds/returns.js";
import { type Mutant, type MutantKind, quoted } from "./mutant.js";

const PLANTERS = [returns, conditions, operators, constants, calls];

/** Tests are not expected to look at logs, and a wrong import only stops the file from loading. */
const NO_BEHAVIOUR =
  /^(require|import|debug|(\w+\.)*_?(log|logger|logging|slog|console)\.(debug|trace|info|log|warn|warning|error|exception|print)\w*)$/i;

function isInert(node: SyntaxNode): boolean {
  if (node.kind === "import" || node.kind === "type" || node.kind === "annotation") return true;
  if (node.type === "token_tree" || node.role === "source") return true;
  if (node.kind === "assignment") return /^__\w+__$/.test(nameOf(node) ?? "");
  if (node.kind === "branch") return /^if\W*(__name__|(\w+\.)?TYPE_CHECKING|require\.main)\b/.test(node.text);
  const call = node.kind === "statement" ? node.parts[0] : node;
  return call?.kind === "call" && NO_BEHAVIOUR.test(call.child("function")?.text ?? "");
}

function subjectOf(node: SyntaxNode): string | undefined {
  const holder = functionAround(node) ?? node.ancestors().findLast(({ kind }) => kind === "assignment");
  return holder && nameOf(holder);
}

/** Every mutant that can be planted in a file's code, in the order of the text. Tests inside the file get none. */
export function planMutants(file: SourceFile): Mutant[] {
  const isLive = (node: SyntaxNode) => !isInert(node) && !file.isTestOnly(node);
  const edits = file.root
    .walk(isLive)
    .filter(isLive)
    .flatMap((node) => PLANTERS.flatMap((plant) => plant(node, file)));
  const mutants = new Map<string, Mutant>();
  for (const { node, kind, replacement, description } of edits) {
    mutants.set(`${node.start} ${node.end} ${replacement}`, {
      path: file.path,
      line: node.line,
      kind,
      description: description ?? `${quoted(node.text)} becomes ${quoted(replacement.trim())}`,
      subject: subjectOf(node),
      start: node.start,
      end: node.end,
      replacement,
    });
  }
  return [...mutants.values()].sort((a, b) => a.start - b.start);
}

const COARSEST_FIRST: MutantKind[] = ["return_value", "condition", "operator", "boundary", "dropped_call", "constant"];

/**
 * The same order for the same seed. It takes one mutant of each kind from each subject before it takes a second,
 * so that a run that is cut short has still tried a little of everything.
 */
export function orderMutants(mutants: readonly Mutant[], seed: string): Mutant[] {
  const taken = new Map<string, number>();
  return mutants
    .map((mutant) => ({
      mutant,
      lot: sha256Hex(JSON.stringify([seed, mutant.path, mutant.start, mutant.end, mutant.replacement])),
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
