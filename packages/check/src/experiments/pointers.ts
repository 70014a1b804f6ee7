// Where an edit of a test points: the calls whose checks changed, and the words that the test no longer has.
import { MAX_STATIC, type Planting, type Side, type Subject } from "@counterfoil/experiment/internal";
import { type Mutant, orderMutants } from "@counterfoil/mutate";
import { newLines } from "../reading/change.js";
import type { EditedTest } from "./edited-test.js";
import { lostLines } from "./edited-tests.js";
import { wordsIn } from "./experiment.js";

export interface Pointers {
  /** In the edited lines, and anywhere in the edited tests. */
  edited: Set<string>;
  named: Set<string>;
  /** In the old lines, and not in the new ones. */
  words: Set<string>;
  /** The product's lines that were written together with the edited ones, trimmed. */
  fixedLines?: ReadonlySet<string>;
}

/** How many ways a result is made wrong: that of a function which the test names, and of any other. */
const VARIANTS = { named: 32, other: 4 };
/** A wrong constant mostly shows as a wrong result, so few are tried that the tests do not name. */
const FEW_STATIC = 4;

function textAt(text = "", lines: Iterable<number> = []): string {
  const all = text.split("\n");
  return Array.from(lines, (line) => all[line - 1]).join("\n");
}

export const lostText = (test: EditedTest) => textAt(test.cause.before, lostLines(test));

export function pointersOf(tests: readonly EditedTest[]): Pointers {
  const causes = new Map(tests.map((test) => [test.direct ? test : test.cause, test]));
  const before = [...causes.values()].flatMap((test) => wordsIn(lostText(test)));
  const after = new Set(
    [...new Set(tests.map(({ cause }) => cause))].flatMap((cause) => wordsIn(textAt(cause.after, newLines(cause)))),
  );
  return {
    edited: new Set(before),
    named: new Set(tests.flatMap(({ definition }) => definition.nodes.flatMap(({ text }) => wordsIn(text)))),
    words: new Set(before.filter((word) => !after.has(word))),
  };
}

/** The mutants that a side's tests reach, the likeliest to show a loss first. */
export async function rankMutants(
  planting: Planting,
  subject: Subject,
  pointers: Pointers,
  side: Side,
): Promise<Mutant[]> {
  const { edited, named, words, fixedLines } = pointers;
  const scoreOf = (mutant: Mutant) => {
    const { subject: name = "", kind, description } = mutant;
    const isInFix = fixedLines?.has(subject.lineOf(mutant).trim());
    const nearness = edited.has(name) ? 3 : named.has(name) ? 2 : 0;
    const shared = new Set(wordsIn([...description.matchAll(/`(.*?)`/g)].join()).filter((word) => words.has(word)))
      .size;
    return nearness * (kind === "return_value" ? 2 : 1) + 2 * Math.min(shared, 2) + (isInFix ? 6 : 0);
  };
  const ranked = async (mutants: Mutant[]) => {
    const variants = await Promise.all(
      mutants.map((mutant) =>
        planting.refined(mutant, named.has(mutant.subject ?? "") ? VARIANTS.named : VARIANTS.other, words),
      ),
    );
    const distances = new Map(
      mutants.flatMap((mutant, at) => variants[at]?.map((each) => [each, subject.distanceOf(mutant) ?? 0]) ?? []),
    );
    const scored = orderMutants(variants.flat()).map((mutant) => ({
      mutant,
      score: scoreOf(mutant) - (distances.get(mutant) ?? 0),
    }));
    return scored.sort((a, b) => b.score - a.score).map(({ mutant }) => mutant);
  };
  const isReached = (mutant: Mutant) => planting.reaching(side, mutant).length > 0;
  const loading = subject.mutants.filter((mutant) => !isReached(mutant) && planting.isStatic(mutant));
  const [reached, nearest] = [await ranked(subject.mutants.filter(isReached)), await ranked(loading)];
  const isPointedAt = (mutant: Mutant, at: number) => at < FEW_STATIC || reached.length === 0 || scoreOf(mutant) > 0;
  return [...reached, ...nearest.filter(isPointedAt).slice(0, MAX_STATIC)];
}
