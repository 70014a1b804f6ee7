import type { Mutant, Unit } from "@counterfoil/mutate";
import type { TestRef, TestResult, TestRun } from "@counterfoil/trial";
import { isAtOrUnder, type Obstacle } from "../observe/falsifier.js";
import { type Oracle, type OracleRuns, selectionOf } from "../observe/oracle.js";
import { abridged } from "../wording.js";
import type { Candidate, Reach } from "./reach.js";

export interface Subject {
  oracle: Oracle;
  /** It has a baseline that passes. The search fills in the rest. */
  runs: OracleRuns;
  /** The file or folder in which mutants may be planted, or `.` for anywhere. */
  within: string;
}

/** A test that once failed by chance must catch a mutant this many more times. */
const REPEATS_IN_DOUBT = 3;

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
  readonly #most: number;
  readonly #candidates: AsyncGenerator<Candidate>;
  readonly #tried = new Map<Mutant, "survived" | "crashed">();
  #hasMore = true;

  constructor(subject: Subject, tests: readonly TestResult[], reach: Reach, most: number) {
    this.subject = subject;
    this.tests = tests;
    this.#reach = reach;
    this.#most = most;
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
    this.#hasMore = value !== undefined;
    if (!value || this.#tried.size >= this.#most) this.subject.runs.obstacle = this.#obstacle();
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

  /** Named code has the first half of the tries, and shares the second. */
  async *#inOrder(): AsyncGenerator<Candidate> {
    const named = this.#untried(this.#reach.named);
    while (this.#tried.size < this.#most / 2) {
      const { value } = named.next();
      if (!value) break;
      yield value;
    }
    for (const candidate of this.#untried(await this.#reach.unnamed())) {
      yield candidate;
      const { value } = named.next();
      if (value) yield value;
    }
    yield* named;
  }

  *#untried(candidates: Iterable<Candidate>): Generator<Candidate, undefined> {
    const { within } = this.subject;
    for (const candidate of candidates) {
      const { mutant } = candidate;
      if (!this.#tried.has(mutant) && (within === "." || isAtOrUnder(mutant.path, within))) yield candidate;
    }
  }

  #obstacle(): Obstacle {
    const tests = abridged(this.tests.map(({ id }) => id));
    const tried = [...this.#tried];
    if (tried.length === 0) {
      const where = this.subject.within === "." ? "" : ` in ${this.subject.within}`;
      const message = `${tests} passes, but runs no code${where} in which a mutant can be planted`;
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
