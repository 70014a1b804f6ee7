// Many mutants in one version of the code, each behind a switch: which tests reach each, and what they do with it.
import { groupBy } from "@counterfoil/core/internal";
import {
  type Call,
  changeOf,
  type Mutant,
  narrowMutant,
  orderMutants,
  type Shape,
  valueMutants,
} from "@counterfoil/mutate/internal";
import type { TestResult } from "@counterfoil/trial";
import type { ProductCode } from "./code.js";
import type { Pace } from "./crew.js";
import type { Notebook } from "./notebook.js";
import { isCaught, joined, keyOf, only, type Result } from "./outcome.js";
import { type Mapped, Rig, type Surroundings } from "./rig.js";
import type { Side } from "./side.js";
import type { Subject } from "./subject.js";
import { NOTHING_WOVEN, weave } from "./weaving.js";

/** A compiler names errors of types first, and those of borrowing only after. */
const MAX_BUILDS = 6;
/** How many ways each result is made wrong. */
const VARIANTS = 12;
/** Each needs the code loaded anew, so only those nearest to the tests are tried. */
export const MAX_STATIC = 24;
/** Tests that together take no longer than this are not worth a request each. */
const REQUEST_MS = 20;

export interface Workshop extends Surroundings {
  code: ProductCode;
  notebook: Notebook;
  /** The tests run what the command or its setup builds. */
  isBuilt: boolean;
  /** Tries a mutant that has no switch. */
  plainly(side: Side, mutant: Mutant, tests: readonly TestResult[]): Promise<Result>;
  count(mutant: Mutant, side: Side, result: Result): void;
}

export interface TryOptions {
  /** Goes on after the first test that catches it. */
  all?: boolean;
  /** Goes on after a test that only crashes or hangs. */
  untilAsserted?: boolean;
  pace?: Pace;
  /** For one of several forms of a mutant that count as one. */
  countsAs?: Mutant;
}

interface Coverage {
  rig: Rig;
  tests: Map<number, TestResult[]>;
  /** For each test that was mapped: why it fails with no mutant, or else nothing. */
  failures: Map<string, string | undefined>;
  /** The key under which each test's work is kept. */
  digests: Map<string, string>;
  kills: Map<string, number>;
  /** For each place that gives a result: the calls that each test was seen to make. */
  calls: Map<number, { test: TestResult; call: Call }[]>;
}

export class Planting {
  /** Those that the compiler refused. */
  readonly unbuilt = new Set<Mutant>();
  readonly #workshop: Workshop;
  readonly #mutants: readonly Mutant[];
  readonly #subject: Subject | undefined;
  readonly #sides = new Map<Side, Coverage>();
  readonly #loading = new Set<number>();
  readonly #shapes = new Map<number, Shape[]>();
  #woven = NOTHING_WOVEN;

  constructor(workshop: Workshop, mutants: readonly Mutant[], subject: Subject | undefined) {
    this.#workshop = workshop;
    this.#mutants = mutants;
    this.#subject = subject;
  }

  /** Compiles the mutants in, less those that do not build, and maps these tests. False if the time ran out. */
  async start(first: readonly [Side, readonly TestResult[]][]): Promise<boolean> {
    for (let builds = 1; ; builds++) {
      this.#woven = await weave(
        this.#workshop.code,
        this.#mutants.filter((each) => !this.unbuilt.has(each)),
      );
      this.#loading.clear();
      this.#shapes.clear();
      const maps = await Promise.all(first.map(([side, tests]) => this.#map(side, tests, true)));
      const own = maps.filter((_, at) => first[at]?.[0].tree === this.#workshop.code.tree);
      const refused = own.flat().flatMap((map) => this.#woven.blamed(map?.buildErrors ?? ""));
      const spoiler = refused.length === 0 && builds < MAX_BUILDS && first[0] && (await this.#spoiler(...first[0]));
      if (spoiler) refused.push(spoiler);
      if (refused.length === 0 || builds === MAX_BUILDS) return !maps.flat().includes(undefined);
      for (const mutant of refused) this.unbuilt.add(mutant);
      await this.close();
    }
  }

  /** Maps further tests, of which the subject says nothing. False if the time ran out. */
  async map(side: Side, tests: readonly TestResult[]): Promise<boolean> {
    const near = this.#workshop.isBuilt
      ? tests
      : await side.mayLoad(new Set(this.#mutants.map(({ path }) => path)), tests);
    return !(await this.#map(side, near, false)).includes(undefined);
  }

  /** Those of these tests that were mapped. `map` leaves out any that loads no mutant. */
  mapped(side: Side, tests: readonly TestResult[]): TestResult[] {
    return tests.filter((test) => this.#sides.get(side)?.failures.has(keyOf(test)));
  }

  /** Why a test that was mapped cannot be run with these mutants, if it cannot. */
  failureOf(side: Side, test: TestResult): string | undefined {
    return this.#sides.get(side)?.failures.get(keyOf(test));
  }

  /** The tests, of those mapped, that were seen to reach a mutant. */
  reaching(side: Side, mutant: Mutant): readonly TestResult[] {
    return this.#sides.get(side)?.tests.get(this.#woven.switches.get(mutant)?.site ?? 0) ?? [];
  }

  /** Whether a mutant may act as the code loads, where no test can be seen to reach it. */
  isStatic(mutant: Mutant): boolean {
    const site = this.#woven.switches.get(mutant)?.site;
    return site === undefined ? !this.unbuilt.has(mutant) : this.#loading.has(site);
  }

  /** For a mutant that changes a result: up to `most`, which fit the values that were seen there. Else the mutant itself. */
  async refined(mutant: Mutant, most: number, words: ReadonlySet<string> = new Set()): Promise<Mutant[]> {
    const [own, file] = [this.#woven.switches.get(mutant), await this.#workshop.code.parse(mutant.path)];
    if (!own || !file || !changeOf(mutant)) return [mutant];
    const isNamed = ([path]: Shape) => Number(path.some(([, key]) => words.has(`${key}`)));
    const shapes = this.#shapes.get(own.site)?.toSorted((a, b) => isNamed(b) - isNamed(a) || a[0].length - b[0].length);
    const variants = valueMutants(file, mutant, shapes ?? []).slice(0, most);
    for (const variant of variants) this.#woven.switches.set(variant, own);
    return variants;
  }

  /** The calls in which these tests were seen to reach a mutant that changes a result, each by its JSON. */
  callsOf(side: Side, mutant: Mutant, tests: readonly TestResult[]): Map<string, Call> {
    const seen = this.#sides.get(side)?.calls.get(this.#woven.switches.get(mutant)?.site ?? 0) ?? [];
    const chosen = new Set(tests);
    return new Map(seen.filter(({ test }) => chosen.has(test)).map(({ call }) => [JSON.stringify(call), call]));
  }

  /** That mutant once for each of these calls, acting in no other. */
  async narrowed(mutant: Mutant, calls: readonly Call[]): Promise<Mutant[]> {
    const [place, file] = [this.#woven.switches.get(mutant), await this.#workshop.code.parse(mutant.path)];
    if (!place || !file) return [];
    const variants = calls.flatMap((call) => narrowMutant(file, mutant, call) ?? []);
    for (const variant of variants) this.#woven.switches.set(variant, place);
    return variants;
  }

  /** The mutants that these tests may catch: a little of everything that they reach, and then what runs as the code loads. */
  async likeliest(side: Side, tests: readonly TestResult[]): Promise<Mutant[]> {
    const isReached = (mutant: Mutant) => this.reaching(side, mutant).some((test) => tests.includes(test));
    const distanceOf = (mutant: Mutant) => this.#subject?.distanceOf(mutant) ?? 0;
    const refine = async (mutants: Mutant[]) =>
      (await Promise.all(mutants.map((each) => this.refined(each, VARIANTS)))).flat();
    const loading = this.#mutants.filter((mutant) => this.isStatic(mutant) && !isReached(mutant));
    const nearest = orderMutants(loading).sort((a, b) => distanceOf(a) - distanceOf(b));
    return [
      ...orderMutants(await refine(this.#mutants.filter(isReached))),
      ...(await refine(nearest)).slice(0, MAX_STATIC),
    ];
  }

  /** What these tests do with a mutant. The likeliest and quickest go first, and the rest only if it is still needed. */
  async try(side: Side, mutant: Mutant, tests: readonly TestResult[], options: TryOptions = {}): Promise<Result> {
    const coverage = this.#sides.get(side);
    if (!coverage || this.unbuilt.has(mutant)) return only(coverage ? "unbuilt" : "untried");
    const { rig, kills } = coverage;
    const rank = (test: TestResult) =>
      -(kills.get(`${mutant.path} ${mutant.subject} ${keyOf(test)}`) ?? 0) * 1e6 -
      (kills.get(keyOf(test)) ?? 0) * 1e3 +
      rig.msOf(test);
    const files = groupBy(
      tests.map((test) => ({ test, rank: rank(test) })).sort((a, b) => a.rank - b.rank),
      ({ test }) => test.file,
    );
    const isWarm = this.reaching(side, mutant).length > 0;
    let [result, size] = [only("unreached"), options.all || !isWarm ? Infinity : 1];
    for (const own of files.values()) {
      for (const waiting = own.map(({ test }) => test); waiting.length > 0; size *= 8) {
        let ms = 0;
        const quick = waiting.findIndex((test) => {
          ms += rig.msOf(test);
          return ms > REQUEST_MS;
        });
        const batch = waiting.splice(0, Math.max(size, quick < 0 ? waiting.length : quick));
        result = joined(result, await this.#attempt(coverage, mutant, batch, options.pace));
        const isSettled = options.untilAsserted ? result.outcome === "asserted" : isCaught(result) && !options.all;
        if (isSettled || result.outcome === "unbuilt" || this.#workshop.budget.signal.aborted)
          return this.#noted(coverage, options.countsAs ?? mutant, result);
      }
    }
    return this.#noted(coverage, options.countsAs ?? mutant, result);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sides.values()].map(({ rig }) => rig.close()));
    this.#sides.clear();
  }

  #noted({ kills, rig }: Coverage, mutant: Mutant, result: Result): Result {
    for (const key of result.catchers
      .slice(0, 1)
      .map(keyOf)
      .flatMap((own) => [own, `${mutant.path} ${mutant.subject} ${own}`]))
      kills.set(key, (kills.get(key) ?? 0) + 1);
    const isCutShort = this.#workshop.budget.signal.aborted && !isCaught(result);
    if (!isCutShort) this.#workshop.count(mutant, rig.side, result);
    return isCutShort ? only("untried") : result;
  }

  #attempt(
    { rig, digests, tests: reach }: Coverage,
    mutant: Mutant,
    tests: TestResult[],
    pace?: Pace,
  ): Promise<Result> {
    const own = this.#woven.switches.get(mutant);
    const change = changeOf(mutant);
    const attempt = () => {
      if (!own) return this.#workshop.plainly(rig.side, mutant, tests);
      const state = `${own.id}\n${JSON.stringify(change ? { [own.id]: change } : {})}`;
      const isSeen = tests.some((test) => reach.get(own.site)?.some((each) => keyOf(each) === keyOf(test)));
      return rig.attempt(tests, { state, site: own.site, pace }, isSeen ? "warm" : "fresh");
    };
    // Each test's part is kept by itself, since the next check may put the tests together in another way.
    const { notebook } = this.#workshop;
    const keyFor = (test: TestResult) => [
      digests.get(keyOf(test)),
      mutant.path,
      mutant.start,
      mutant.end,
      mutant.replacement,
      keyOf(test),
      pace,
    ];
    const known = tests.map((test) => notebook.get<Result>(keyFor(test)));
    const together = tests.length > 1 && notebook.get<Result>(tests.map(keyFor));
    if (together) return Promise.resolve(together);
    if (known.every((each) => each !== undefined)) return Promise.resolve(known.reduce(joined));
    return attempt().then((result) => {
      const isWhole = result.outcome !== "untried" && !this.#workshop.budget.signal.aborted;
      if (isWhole && tests.length > 1 && result.catchers.length > 0) notebook.set(tests.map(keyFor), result);
      for (const test of isWhole ? tests : []) {
        const catchers = result.catchers.filter((each) => keyOf(each) === keyOf(test));
        if (catchers.length > 0 || result.catchers.length === 0)
          notebook.set(keyFor(test), { outcome: result.outcome, catchers });
      }
      return result;
    });
  }

  /** A mutant whose mere presence, switched off, makes a test fail. It is found by halves. */
  async #spoiler(side: Side, tests: readonly TestResult[]): Promise<Mutant | undefined> {
    const test = tests.find((each) => this.failureOf(side, each) !== undefined && !this.#subject?.failureOf(each));
    if (!test) return undefined;
    const passesWith = async (mutants: Mutant[]) => {
      const rig = new Rig(side, (await weave(this.#workshop.code, mutants)).texts, this.#workshop);
      const map = await rig.map([test], false).finally(() => rig.close());
      return map?.states.every((state) => "way" in state) === true;
    };
    if (!(await passesWith([]))) return undefined;
    let suspects = [...this.#woven.switches.keys()];
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length / 2);
      suspects = (await passesWith(half)) ? suspects.slice(half.length) : half;
    }
    return this.#workshop.budget.signal.aborted || (await passesWith(suspects)) ? undefined : suspects[0];
  }

  async #map(side: Side, tests: readonly TestResult[], isOfSubject: boolean): Promise<(Mapped | undefined)[]> {
    const { notebook } = this.#workshop;
    const coverage: Coverage = this.#sides.get(side) ?? {
      rig: new Rig(side, this.#woven.texts, this.#workshop),
      ...{ tests: new Map(), failures: new Map(), digests: new Map(), kills: new Map(), calls: new Map() },
    };
    this.#sides.set(side, coverage);
    const { rig } = coverage;
    const unmapped = tests.filter((test) => !coverage.failures.has(keyOf(test)));
    let expected: Promise<void> | undefined;
    const mapFile = async (own: TestResult[]) => {
      const rests =
        isOfSubject && this.#subject ? this.#subject.digest + (await side.digestOf(own)) : await side.wholeDigest();
      for (const test of own) coverage.digests.set(keyOf(test), rests);
      const make = async () => {
        expected ??= rig.expect(unmapped);
        await expected;
        return rig.map(own, isOfSubject);
      };
      const isLasting = (map: Mapped | undefined) =>
        map !== undefined && (!!map.buildErrors || !isOfSubject || map.states.every((state) => "way" in state));
      const map = await notebook.remember([rests, this.#woven.digest, own.map(keyOf)], make, isLasting);
      if (map) this.#takeIn(coverage, own, map);
      return map;
    };
    return Promise.all([...groupBy(unmapped, ({ file }) => file).values()].map(mapFile));
  }

  #takeIn({ rig, tests, failures, calls }: Coverage, own: TestResult[], map: Mapped): void {
    rig.learn(own, map);
    for (const site of map.loading) this.#loading.add(site);
    for (const [site, shapes] of map.shapes) this.#shapes.set(site, [...(this.#shapes.get(site) ?? []), ...shapes]);
    for (const [at, test] of own.entries()) {
      const failure: string | undefined = map.buildErrors ?? Object(map.states[at]).failure;
      failures.set(keyOf(test), failure);
      for (const [site, call] of map.tests[at]?.calls ?? []) {
        if (!calls.has(site)) calls.set(site, []);
        calls.get(site)?.push({ test, call });
      }
      for (const site of failure === undefined ? (map.tests[at]?.sites ?? []) : []) {
        const list = tests.get(site);
        if (list) list.push(test);
        else tests.set(site, [test]);
      }
    }
  }
}
