// Looks for a mutant that the old form of an edited test catches, and that the whole new suite misses.
//
//   1. Try each mutant that the old tests reach on the tests that took their place, which catch nearly all.
//   2. If those miss it, try the old tests. If they catch it, it is lost.
//   3. Try a lost mutant on every other test that reaches it.
//   4. Confirm what is still missed, as a plain edit, on the whole suite.
//   5. For a test that still stands, do the same with mutants that act in one of its calls only.
import { inParallel } from "@counterfoil/core/internal";
import { isCaught, isMissed, LANES, type Planting, type Subject } from "@counterfoil/experiment/internal";
import { type Mutant, overlap } from "@counterfoil/mutate/internal";
import type { TestResult } from "@counterfoil/trial";
import type { EditedTest } from "./edited-test.js";
import { isDuplicate } from "./edited-tests.js";
import type { Context } from "./experiment.js";
import { Narrowing } from "./narrowing.js";
import { lostBug } from "./old-bugs.js";

/** A mutant that more tests reach is likely to be caught, and dear to try, so it waits for the others. */
const WIDELY_REACHED = 30;

interface Lost {
  mutant: Mutant;
  /** That is slow to confirm, and hard to learn from. */
  hangs?: boolean;
  catchers: TestResult[];
}

export class Search {
  readonly #context: Context;
  readonly #subject: Subject;
  readonly #planting: Planting;
  readonly #tests: Map<EditedTest, TestResult[]>;
  readonly #owners = new Map<TestResult, EditedTest>();
  readonly #successors: TestResult[];
  /** The mutants that the new tests caught, and those that could not be tried. */
  readonly #caught: Lost[] = [];
  readonly #untried: Mutant[] = [];
  /** Tests for which a bug has been found, and awaits its confirmation. */
  readonly #accused = new Map<EditedTest, Lost>();
  readonly #refuted = new Set<Mutant>();
  readonly #narrowing: Narrowing;

  constructor(
    context: Context,
    subject: Subject,
    planting: Planting,
    tests: Map<EditedTest, TestResult[]>,
    successors: TestResult[],
  ) {
    this.#context = context;
    this.#subject = subject;
    this.#planting = planting;
    this.#narrowing = new Narrowing(context, planting);
    this.#tests = tests;
    this.#successors = successors;
    for (const [test, results] of tests) for (const result of results) this.#owners.set(result, test);
  }

  async run(mutants: Mutant[]): Promise<void> {
    await this.#search(mutants);
    // Lanes end in any order, and a second check should try the same mutants.
    const isCaughtByNew = new Set(this.#caught.map(({ mutant }) => mutant));
    const caught = mutants.filter((mutant) => isCaughtByNew.has(mutant));
    const narrowed: Mutant[] = [];
    for (const [test, own] of this.#tests)
      if (test.direct && this.#isOpen(test))
        narrowed.push(...(await this.#narrowing.unchecked(test, own, caught, this.#successors)));
    if (narrowed.length > 0) await this.#search(narrowed);
    if (!this.#context.experiment.isOutOfTime) await this.#clear();
  }

  async #search(mutants: Mutant[]): Promise<void> {
    const { experiment, now } = this.#context;
    experiment.plan(mutants);
    let [queue, lost]: [Mutant[], Lost[]] = [[...mutants], []];
    const reach = (mutant: Mutant) =>
      this.#planting.reaching(now, mutant).length || (this.#planting.isStatic(mutant) ? Infinity : 0);
    while (!experiment.isOutOfTime) {
      const found: Lost[] = [];
      const lane = async () => {
        while (found.length === 0 && this.#isNeeded && queue[0])
          found.push(...(await this.#tryOnBoth(queue.shift() as Mutant)));
      };
      await Promise.all(Array.from({ length: LANES }, lane));
      if (found.length > 0 && !(await this.#planting.map(now, now.tests))) return;
      if (found.length > 0)
        queue = queue
          .map((mutant) => ({ mutant, wide: Number(reach(mutant) > WIDELY_REACHED) }))
          .sort((a, b) => a.wide - b.wide)
          .map(({ mutant }) => mutant);
      // Lanes end in any order, and a second check should tell of the same bug.
      found.sort((a, b) => mutants.indexOf(a.mutant) - mutants.indexOf(b.mutant));
      lost = [...lost, ...found].sort(
        (a, b) => Number(a.hangs) - Number(b.hangs) || Math.sign(reach(a.mutant) - reach(b.mutant)) || 0,
      );
      const isDue = ({ mutant }: Lost) =>
        reach(mutant) <= WIDELY_REACHED || !queue[0] || reach(queue[0]) > WIDELY_REACHED;
      while (lost[0] && this.#isNeeded && isDue(lost[0]) && !this.#narrowing.made.has(queue[0] as Mutant))
        queue.unshift(...(await this.#tryOnOthers(lost.shift() as Lost)));
      if (this.#isNeeded && (queue.length > 0 || lost.length > 0)) continue;
      if (await this.#confirm()) break;
      // Mutants were passed over while a test stood accused. What was tried is not run again.
      [queue, lost] = [
        [...new Set([...this.#narrowing.made.keys(), ...mutants])].filter((mutant) => !this.#refuted.has(mutant)),
        [],
      ];
    }
  }

  #isOpen = (test: EditedTest | undefined) =>
    test !== undefined && test.outcome === undefined && !this.#accused.has(test);

  get #isNeeded(): boolean {
    return !this.#context.experiment.isOutOfTime && [...this.#tests.keys()].some(this.#isOpen);
  }

  /** Code that runs as it loads may bear on any test. */
  #reaching(side: Context["old"], mutant: Mutant, candidates: readonly TestResult[]): readonly TestResult[] {
    const seen = this.#planting.reaching(side, mutant).filter((test) => candidates.includes(test));
    const usable = () => candidates.filter((test) => this.#planting.failureOf(side, test) === undefined);
    return seen.length === 0 && this.#planting.isStatic(mutant) ? usable() : seen;
  }

  #suspectsOf(mutant: Mutant): TestResult[] {
    return this.#reaching(this.#context.old, mutant, this.#subject.tests).filter((test) =>
      this.#isOpen(this.#owners.get(test)),
    );
  }

  async #tryOnBoth(mutant: Mutant): Promise<Lost[]> {
    const { old, now } = this.#context;
    if (this.#suspectsOf(mutant).length === 0) return [];
    // A static mutant is dear, and seldom caught, so the old tests are asked first.
    const isStatic = this.#planting.reaching(old, mutant).length === 0;
    if (isStatic && isMissed(await this.#planting.try(old, mutant, this.#suspectsOf(mutant), { all: true }))) return [];
    const onNew = await this.#planting.try(now, mutant, this.#reaching(now, mutant, this.#successors), {
      pace: "hasty",
    });
    if (isCaught(onNew)) this.#caught.push({ mutant, catchers: onNew.catchers });
    if (isCaught(onNew) || onNew.outcome === "unbuilt") return [];
    const suspects = this.#suspectsOf(mutant);
    if (suspects.length === 0) return [];
    const onOld = await this.#planting.try(old, mutant, suspects, { all: true });
    if (onOld.outcome === "untried" || (onNew.outcome === "untried" && isCaught(onOld))) this.#untried.push(mutant);
    return isCaught(onOld) && isMissed(onNew)
      ? [
          {
            mutant,
            hangs: onOld.outcome === "hung",
            catchers: suspects.filter((test) => onOld.catchers.some(({ id }) => id === test.id)),
          },
        ]
      : [];
  }

  /** Where they catch it, they may still miss it in the very call that the old test checked. Returns such mutants. */
  async #tryOnOthers(lost: Lost): Promise<Mutant[]> {
    const { mutant, catchers } = lost;
    const { now } = this.#context;
    const tests = catchers.map((test) => this.#owners.get(test)).filter(this.#isOpen);
    if (tests.length === 0) return [];
    const isOther = (test: TestResult) => !this.#successors.includes(test);
    const near = now.tests.filter((test) => catchers.some(({ file }) => file === test.file));
    const seen = this.#planting.reaching(now, mutant).filter(isOther);
    const result = await this.#planting.try(
      now,
      mutant,
      seen.length > 0 ? seen : this.#reaching(now, mutant, near.filter(isOther)),
      { pace: "hasty" },
    );
    if (!isCaught(result)) {
      for (const test of tests) if (test) this.#accused.set(test, lost);
      return [];
    }
    this.#caught.push({ mutant, catchers: result.catchers });
    const narrow = (test: EditedTest | undefined) => {
      const own = catchers.filter((each) => this.#owners.get(each) === test);
      return test ? this.#narrowing.unshared(test, own, mutant, seen) : [];
    };
    return (await Promise.all([...new Set(tests)].map(narrow))).flat();
  }

  /** Returns whether every accusation held. The whole suite runs once for all, unless it then fails. */
  async #confirm(): Promise<boolean> {
    const { experiment, old, now } = this.#context;
    const accused = [...this.#accused];
    this.#accused.clear();
    const bugs = [...new Set(accused.map(([, lost]) => lost))];
    const mutants = bugs.map(({ mutant }) => mutant);
    const isApart = mutants.every((mutant, at) => !mutants.slice(0, at).some((other) => overlap(mutant, other)));
    const together =
      isApart && bugs.length > 0 ? experiment.confirm(now, { texts: await experiment.textsOf(...mutants) }) : undefined;
    await inParallel(bugs, LANES, async ({ mutant, catchers }) => {
      const onOld = await experiment.confirm(old, mutant, catchers);
      const first = await together;
      if (!isCaught(onOld)) return;
      const onNew = first && (isMissed(first) || bugs.length === 1) ? first : await experiment.confirm(now, mutant);
      if (onNew.outcome === "untried") this.#untried.push(mutant);
      if (isCaught(onNew)) this.#caught.push({ mutant, catchers: onNew.catchers });
      for (const catcher of isMissed(onNew) ? onOld.catchers : []) {
        const test = [...this.#tests].find(([, own]) => own.some(({ id }) => id === catcher.id))?.[0];
        if (test && !test.outcome)
          Object.assign(test, {
            outcome: "weaker",
            bug: await lostBug(this.#context, mutant, await experiment.textsOf(mutant), catcher),
          });
      }
    });
    const failed = accused.filter(([{ outcome }]) => outcome === undefined);
    for (const [, { mutant }] of failed) this.#refuted.add(mutant);
    return failed.length === 0;
  }

  /** A test is cleared only if the mutants touch something that it checks. */
  async #clear(): Promise<void> {
    const { experiment, old, touched } = this.#context;
    const { unparsed } = this.#subject;
    const isByNewTest = ({ catchers }: Lost) => catchers.some(({ id }) => touched.some((test) => test.id === id));
    await inParallel(
      [...this.#tests].filter(([test]) => !test.outcome),
      LANES,
      async ([test, own]) => {
        const reaches = (mutant: Mutant) => this.#reaching(old, mutant, own).length > 0;
        const decide = (outcome: EditedTest["outcome"], reason?: string) =>
          void (experiment.isOutOfTime || Object.assign(test, { outcome, reason }));
        const shared = this.#caught.filter(({ mutant }) => reaches(mutant));
        if (unparsed) return decide("undecided", `it uses a part of ${unparsed} that does not fit our grammar`);
        if (this.#untried.some(reaches)) return decide("undecided", "the tests do not pass steadily with no mutant");
        if ((test.direct || test.definition.names.length === 0) && shared.length === 0) {
          const runsCode = own.some((each) => this.#subject.runsCode(each));
          return decide(
            "undecided",
            runsCode
              ? "it catches no mutant, before or after the change"
              : "it runs no code in which mutants can be planted",
          );
        }
        for (const { mutant } of !test.isRemoved ? [] : isDuplicate(test) ? shared : shared.filter(isByNewTest)) {
          test.isReplaced = isCaught(await this.#planting.try(old, mutant, this.#reaching(old, mutant, own)));
          if (test.isReplaced) break;
        }
        decide("no_weaker");
      },
    );
  }
}
