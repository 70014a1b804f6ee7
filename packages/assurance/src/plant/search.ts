import type { Mutant, Unit } from "@counterfoil/mutate";
import type { TestRef, TestResult, TestRun } from "@counterfoil/trial";
import { isAtOrUnder, type Obstacle } from "../observe/falsifier.js";
import { type Oracle, type OracleRuns, selectionOf } from "../observe/oracle.js";
import { unitsRunBy } from "./probe.js";
import { type Candidate, mutantsOf, type Reach } from "./reach.js";
import type { Lab, Run } from "./runs.js";

export interface Subject {
  oracle: Oracle;
  /** It has a baseline that passes. The search fills in the rest. */
  runs: OracleRuns;
  /** The file or folder in which mutants may be planted, or `.` for anywhere. */
  within: string;
}

/** A test that once failed by chance must catch a mutant this many more times. */
const REPEATS_IN_DOUBT = 3;
const PLANTABLE =
  "mutants go in Python, JavaScript, TypeScript, Go and Rust files, not in components such as .vue or .svelte, or in data";
const TRIES = { unprobed: 4, inEachUnit: 3 };

/** One oracle's search for a mutant that it catches. */
export class Search {
  readonly subject: Subject;
  /** The oracle's tests that pass on the unchanged tree. */
  readonly tests: readonly TestResult[];
  /** The mutant to try, until `spend` is called. */
  next: Candidate | undefined;
  /** Its tests run code that their names do not lead to, so no other mutant may be planted beside its own. */
  needsSolitude = false;
  /** Its tests need the others of their file to run first. */
  needsWholeFiles = false;
  isInDoubt = false;
  readonly #reach: Reach;
  readonly #lab: Lab;
  readonly #candidates: AsyncGenerator<Candidate>;
  readonly #tried = new Map<Mutant, "survived" | "crashed">();
  #hasMore = true;
  #isProbed = false;

  constructor(lab: Lab, subject: Subject, tests: readonly TestResult[], reach: Reach) {
    this.subject = subject;
    this.tests = tests;
    this.#reach = reach;
    this.#lab = lab;
    this.#candidates = this.#inOrder();
  }

  get isOver(): boolean {
    return this.subject.runs.caught !== undefined || this.subject.runs.obstacle !== undefined;
  }

  get selection(): TestRef[] | undefined {
    return selectionOf(this.tests)?.map(({ file, names }) => (this.needsWholeFiles ? { file } : { file, names }));
  }

  /** The more mutants a flaky test meets, the likelier it is to fail beside one, so a later catch must come again. */
  get repeats(): number {
    return this.isInDoubt ? REPEATS_IN_DOUBT : Math.min(this.#tried.size, 1);
  }

  reaches(unit: Unit): boolean {
    return this.#reach.units.has(unit);
  }

  /** Chooses the next mutant, or gives up. */
  async advance(): Promise<void> {
    if (this.next || this.isOver) return;
    const { value } = await this.#candidates.next();
    this.#hasMore = value !== undefined || !this.#isProbed;
    if (!value || this.#tried.size >= this.#lab.bench.mostMutants) this.subject.runs.obstacle = this.#obstacle();
    else {
      this.next = value;
      this.needsSolitude ||= !this.reaches(value.unit);
    }
  }

  spend(outcome: "survived" | "crashed", run: TestRun): void {
    if (this.next) this.#tried.set(this.next.mutant, outcome);
    if (outcome === "survived") this.subject.runs.falsified = run;
    this.next = undefined;
  }

  outcomesIn({ run, results }: Run): Set<string | undefined> {
    return new Set(this.tests.map(({ id }) => (run.problem ? undefined : results.get(id)?.outcome)));
  }

  allPassIn(run: Run): boolean {
    return [...this.outcomesIn(run)].every((outcome) => outcome === "passed");
  }

  /** A few mutants where the tests seem to go, then a few in each unit that they are shown to run, then the rest. */
  async *#inOrder(): AsyncGenerator<Candidate> {
    const { within } = this.subject;
    const isWithin = ({ source }: Unit) => within === "." || isAtOrUnder(source.path, within);
    yield* this.#untried(this.#reach.direct.filter(isWithin)).slice(0, TRIES.unprobed);

    const possible = (await this.#reach.possible()).filter(isWithin);
    const run = new Set(possible.filter((unit) => this.#reach.expectError && this.reaches(unit)));
    yield* this.#untried([...run]).slice(0, TRIES.unprobed);
    yield* this.#probe(
      run,
      possible.filter((unit) => !run.has(unit)),
    );
    if (this.#isProbed && ![...run].some(({ node }) => node.kind === "function")) {
      const known = new Set(possible);
      const others = (await this.#lab.code.functions()).filter((unit) => isWithin(unit) && !known.has(unit));
      yield* this.#probe(run, others, others.length);
    }
    const live = new Set([...run].flatMap(({ mutants }) => mutants));
    // A mutant in code that the tests never run says nothing of their assertions.
    for (const [mutant, outcome] of this.#isProbed ? this.#tried : [])
      if (outcome === "survived" && !live.has(mutant)) this.#tried.delete(mutant);
    yield* this.#untried([...run]);
  }

  /** Adds the units that the tests run to `run`, and gives a few mutants of each. */
  async *#probe(run: Set<Unit>, units: Unit[], firstGroup?: number): AsyncGenerator<Candidate> {
    const probing = unitsRunBy(this.#lab, this, units, firstGroup);
    let found = await probing.next();
    for (; !found.done; found = await probing.next()) {
      run.add(found.value);
      yield* this.#untried([found.value]).slice(0, TRIES.inEachUnit);
    }
    this.#isProbed = found.value;
  }

  #untried(units: readonly Unit[]): Candidate[] {
    return mutantsOf(units).filter(({ mutant }) => !this.#tried.has(mutant));
  }

  #obstacle(): Obstacle {
    const others = this.tests.length - 1;
    const tests = `${this.tests[0]?.id}${others > 0 ? ` (and ${others} more)` : ""}`;
    const tried = [...this.#tried];
    if (tried.length === 0 && !this.#hasMore) {
      const where = this.subject.within === "." ? "" : ` in ${this.subject.within}`;
      const message = `${tests} passes, but runs no code${where} in which a mutant can be planted; ${PLANTABLE}`;
      return { cause: "no_mutants", message };
    }
    const [survivor] = tried.find(([, outcome]) => outcome === "survived") ?? [];
    const crashes = tried.filter(([, outcome]) => outcome === "crashed").length;
    const message = [
      `${tests} passes, but its assertions caught none of ${tried.length} mutant(s)`,
      crashes > 0 && `${crashes} only crashed the code`,
      survivor && `it still passes when ${survivor.description} at ${survivor.path}:${survivor.line}`,
      this.#hasMore && "--mutants lets more be tried",
    ];
    const cause = this.#hasMore ? "mutant_limit_reached" : survivor ? "oracle_survived" : "mutants_crashed";
    return { cause, message: message.filter(Boolean).join("; ") };
  }
}
