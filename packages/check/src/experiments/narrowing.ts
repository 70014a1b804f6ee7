// Mutants that make a result wrong in one call only. They show a loss that the checks of other calls would hide.
import { groupBy } from "@counterfoil/core/internal";
import type { Planting } from "@counterfoil/experiment/internal";
import type { Call, Mutant } from "@counterfoil/mutate/internal";
import type { TestResult } from "@counterfoil/trial";
import type { EditedTest } from "./edited-test.js";
import { type Context, wordsIn } from "./experiment.js";
import { lostText } from "./pointers.js";

/** For each test. */
const MAX = { unshared: 6, unchecked: 18 };
const WAYS_PER_RESULT = 3;

export class Narrowing {
  /** Each that was made, with the test that makes its call. */
  readonly made = new Map<Mutant, EditedTest>();
  readonly #context: Context;
  readonly #planting: Planting;

  constructor(context: Context, planting: Planting) {
    this.#context = context;
    this.#planting = planting;
  }

  /** For a mutant that the test no longer catches: the calls that it made, and that the other tests do not. */
  async unshared(
    test: EditedTest,
    own: TestResult[],
    mutant: Mutant,
    others: readonly TestResult[],
  ): Promise<Mutant[]> {
    if (test.isRemoved || this.made.has(mutant)) return [];
    const { old, now } = this.#context;
    const shared = this.#planting.callsOf(now, mutant, others);
    const calls = [...this.#planting.callsOf(old, mutant, own)].filter(([key]) => !shared.has(key));
    const left = MAX.unshared - [...this.made.values()].filter((each) => each === test).length;
    const variants = await this.#planting.narrowed(
      mutant,
      calls.map(([, call]) => call),
    );
    return this.#noted(test, variants.slice(0, Math.min(2, left)));
  }

  /** For mutants that the new tests catch: the calls that both forms make, and whose values the edited lines held. */
  async unchecked(test: EditedTest, own: TestResult[], caught: Mutant[], successors: TestResult[]): Promise<Mutant[]> {
    const lost = lostText(test);
    const words = new Set(wordsIn(lost));
    const isHeld = (value: Call[number]) => {
      const parts = Array.isArray(value) ? [] : wordsIn(`${value}`);
      return parts.length > 0 && parts.every((word) => words.has(word));
    };
    const variants: { mutant: Mutant; held: number }[] = [];
    const wide = caught.filter((mutant) => mutant.kind === "return_value" && !this.made.has(mutant));
    const places = [...groupBy(wide, ({ path, start }) => `${path} ${start}`).values()];
    for (const mutant of places.flatMap((ways) => ways.slice(0, WAYS_PER_RESULT))) {
      for (const call of this.#sharedCalls(mutant, own, successors)) {
        const held = call.filter(isHeld).join("").length;
        const narrowed = held > 0 ? await this.#planting.narrowed(mutant, [call]) : [];
        variants.push(...narrowed.map((each) => ({ mutant: each, held })));
      }
    }
    const likeliest = variants.sort((a, b) => b.held - a.held).map(({ mutant }) => mutant);
    return this.#noted(test, likeliest.slice(0, MAX.unchecked));
  }

  /** The calls that both forms of a test make. None if the new form makes only one, which no other could hide. */
  #sharedCalls(mutant: Mutant, own: TestResult[], successors: TestResult[]): Call[] {
    const { old, now } = this.#context;
    const kept = this.#planting.callsOf(now, mutant, successors);
    const calls = kept.size > 1 ? [...this.#planting.callsOf(old, mutant, own)] : [];
    return calls.filter(([key]) => kept.has(key)).map(([, call]) => call);
  }

  #noted(test: EditedTest, variants: Mutant[]): Mutant[] {
    for (const variant of variants) this.made.set(variant, test);
    return variants;
  }
}
