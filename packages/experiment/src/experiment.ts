// One experiment on one version of the product's code. docs/explanation/mutants.md tells how a run goes:
//   1. survey   which functions do these tests run?
//   2. plant    all of their mutants, each behind a switch, and map which tests reach each
//   3. try      each mutant on just those tests, in runners that stay warm
//   4. confirm  whatever is to be reported, with a plain edit in a new process
import { CounterfoilError, sha256Hex } from "@counterfoil/core";
import { applyMutant, type Mutant, planMutants } from "@counterfoil/mutate";
import type { SourceFile } from "@counterfoil/syntax";
import type { Source, Suite, TestResult } from "@counterfoil/trial/internal";
import { type Behaviour, compareBehaviour, type Versions } from "./behaviour/compare.js";
import { Budget } from "./budget.js";
import { ProductCode, type Texts } from "./code.js";
import { CONTROL } from "./crew.js";
import { Notebook } from "./notebook.js";
import { isCaught, keyOf, type Result } from "./outcome.js";
import { type PlainOptions, type Proof, tryPlainly } from "./plain.js";
import { Planting, type Workshop } from "./planting.js";
import { Side, type Stage } from "./side.js";
import { type Subject, subjectOf } from "./subject.js";
import { filesRun, keptSurvey, type Survey, takeSurvey } from "./survey.js";

export interface ExperimentOptions {
  source: Source;
  /** Made with `keepsReplay` and `logsLoads`, it spares a run for each side. */
  suite: Suite;
  /** The tree whose code is mutated. */
  tree: string;
  /** Whether a path holds tests or their data. */
  isTest(path: string): boolean;
  seconds: number;
  /** Uses no work that an earlier experiment kept. */
  fresh?: boolean;
  /** Files of that tree that are parsed already. */
  parsed?: readonly SourceFile[];
  onProgress?(progress: { tried: number; planned: number; secondsLeft: number }): void;
}

export interface Counts {
  planned: number;
  tried: number;
  /** By the tests of the tree whose code is mutated. */
  caught: number;
  unbuilt: number;
}

/** Lends `work` an experiment, and ends all of its runners afterwards. It is run again if the user edits the project meanwhile. */
export async function withExperiment<T>(
  options: ExperimentOptions,
  work: (experiment: Experiment) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const hasShifted = await options.suite.watchProject();
    const experiment = new Experiment({ ...options, fresh: options.fresh || tries > 1 });
    const result = await work(experiment).finally(() => experiment.close());
    if (options.source.signal?.aborted)
      throw new CounterfoilError("interrupted", "interrupted before a verdict was reached");
    if (tries > 1 || !(await hasShifted())) return result;
  }
}

const conclusionKey = async (side: Side, tests: readonly TestResult[], key: unknown) => [
  "conclusion",
  await side.digestOf(tests),
  tests.map(keyOf),
  key,
];

export class Experiment {
  readonly #options: ExperimentOptions;
  readonly #budget: Budget;
  readonly #code: ProductCode;
  readonly #notebook: Notebook;
  readonly #plantings: Planting[] = [];
  readonly #planned = new Set<Mutant>();
  readonly #tried = new Map<Mutant, boolean>();
  readonly #unbuilt = new Set<Mutant>();
  /** The tests run what the command or its setup builds, so mutants must go in before that. */
  #isBuilt = false;

  constructor(options: ExperimentOptions) {
    const { source, tree, isTest, parsed = [], seconds, fresh = false } = options;
    this.#options = options;
    this.#budget = new Budget(seconds, source.signal);
    this.#code = new ProductCode(source, tree, isTest, parsed);
    this.#notebook = new Notebook(source.dir, fresh);
  }

  get isOutOfTime(): boolean {
    return this.#budget.signal.aborted;
  }

  get counts(): Counts {
    const unbuilt = new Set([...this.#unbuilt, ...this.#plantings.flatMap((planting) => [...planting.unbuilt])]);
    const caught = [...this.#tried.values()].filter(Boolean).length;
    return { planned: this.#planned.size, tried: this.#tried.size, caught, unbuilt: unbuilt.size };
  }

  /** The tests of a tree that has the same product code. `results` are those of a run with no mutant, and `testFiles` hold further tests. */
  side(tree: string, results: readonly TestResult[], testFiles: readonly string[] = []): Side {
    return new Side(this.#options.suite, this.#code, tree, results, testFiles);
  }

  /** The code that these tests run, and its mutants. Undefined if the time ran out. */
  async survey(side: Side, tests: readonly TestResult[], words?: ReadonlySet<string>): Promise<Subject | undefined> {
    const key = ["survey", await side.digestOf(tests), tests.map(keyOf)];
    const kept = await keptSurvey(this.#code, this.#notebook, key);
    const survey = kept ?? (await this.#takeSurvey(side, tests));
    if (!survey) return undefined;
    this.#isBuilt ||= survey.isBuilt === true;
    if (!kept && survey.tests.every((test) => "units" in test) && filesRun(survey).size > 0)
      this.#notebook.set(key, survey);
    const files = [...new Set(tests.map(({ file = "" }) => file))];
    const testTexts = await Promise.all(files.map((file) => this.#code.text(file, side.tree)));
    return subjectOf(this.#code, survey, tests, { testTexts, words });
  }

  /**
   * Keeps what was concluded from some of a subject's tests, until they or the code that they run change.
   * `paths` are files that it points into.
   */
  async keep(
    side: Side,
    subject: Subject,
    tests: readonly TestResult[],
    key: unknown,
    value: unknown,
    paths: string[],
  ) {
    const survey = subject.surveyOf(tests);
    const versions = await this.#code.versions();
    const pins = paths.map((path) => [path, versions.get(path)]);
    // Every test of a large subject has the same long list of files, so it is kept once.
    const files = sha256Hex(JSON.stringify([survey.files, survey.loading]));
    this.#notebook.set(files, { ...survey, tests: [] });
    const run = [...filesRun(survey)];
    if (tests.some(subject.runsCode))
      this.#notebook.set(await conclusionKey(side, tests, key), { value, files, run, pins });
  }

  /** What `keep` was given in an earlier experiment, if it still holds. */
  async kept<T>(side: Side, tests: readonly TestResult[], key: unknown): Promise<T | undefined> {
    type Entry = { value: T; files: string; run: string[]; pins: [string, string][] };
    const entry = this.#notebook.get<Entry>(await conclusionKey(side, tests, key));
    const versions = await this.#code.versions();
    if (!entry?.pins.every(([path, version]) => versions.get(path) === version)) return undefined;
    return (await keptSurvey(this.#code, this.#notebook, entry.files, new Set(entry.run))) && entry.value;
  }

  /** The mutants on these lines of a file, or none if it is not the product's own code. */
  async mutantsIn(path: string, lines: ReadonlySet<number>): Promise<Mutant[]> {
    const file = this.#code.holds(path) ? await this.#code.parse(path) : undefined;
    return file ? planMutants(file, { lines }) : [];
  }

  /** Compiles mutants in, and maps these tests of each side. Undefined if the time ran out. */
  async plant(
    mutants: readonly Mutant[],
    first: readonly [Side, readonly TestResult[]][],
    subject?: Subject,
  ): Promise<Planting | undefined> {
    const [side, tests = []] = first[0] ?? [];
    if (side && !subject)
      this.#isBuilt ||= await this.#runsBuildOf(
        side,
        tests,
        mutants.map(({ path }) => path),
      );
    const planting = new Planting(this.#workshop(), mutants, subject);
    this.#plantings.push(planting);
    return (await planting.start(first)) ? planting : undefined;
  }

  /** Calls the functions that differ from another tree's, in both versions, with inputs made from those of these tests. */
  compare(side: Side, versions: Versions): Promise<Behaviour> {
    return compareBehaviour(this.#workshop(), side, versions);
  }

  /** Counts mutants as work to be done. */
  plan(mutants: readonly Mutant[]): void {
    for (const mutant of mutants) this.#planned.add(mutant);
  }

  /** What some tests, or else all, do with a mutant or other texts as a plain edit, in a new process. */
  async confirm(
    side: Side,
    edit: Mutant | { texts: Texts },
    tests?: readonly TestResult[],
    seeks?: PlainOptions["seeks"],
  ): Promise<Proof> {
    const texts = "texts" in edit ? edit.texts : await this.textsOf(edit);
    const lenient: Record<string, string> = {};
    for (const [path, text] of Object.entries(texts))
      lenient[path] = (await this.#code.parse(path))?.mutation.lenient?.(text) ?? text;
    const baked = this.#isBuilt
      ? (own: Side, files: Record<string, Buffer>) => this.#options.source.overlay(own.tree, files)
      : undefined;
    return this.#notebook.remember(
      ["plain", await side.wholeDigest(), texts, tests?.map(keyOf), this.#isBuilt, seeks === "pass"],
      () => tryPlainly(side, lenient, tests, { budget: this.#budget, dir: this.#options.source.dir, baked, seeks }),
      ({ outcome }) => outcome !== "untried",
    );
  }

  /** The texts of some mutants' files, with the mutants in them. No two may overlap. */
  async textsOf(...mutants: Mutant[]): Promise<Texts> {
    const texts: Record<string, string> = {};
    for (const mutant of mutants.toSorted((a, b) => b.start - a.start))
      texts[mutant.path] = applyMutant(texts[mutant.path] ?? (await this.#code.parse(mutant.path))?.text ?? "", mutant);
    return texts;
  }

  /** The tree with an edit in it, byte for byte as the tests would run it. */
  async treeWith(tree: string, texts: Texts): Promise<string> {
    return this.#options.source.overlay(tree, await this.#code.bytesOf(texts));
  }

  async close(): Promise<void> {
    this.#budget.end();
    await Promise.all(this.#plantings.map((planting) => planting.close()));
    this.#notebook.save();
  }

  async #takeSurvey(side: Side, tests: readonly TestResult[]): Promise<Survey | undefined> {
    const take = () => takeSurvey(this.#code, side, tests, this.#workshop(), this.#isBuilt);
    const first = await take();
    const isEmpty = first && filesRun(first).size === 0 && first.tests.some((test) => "units" in test);
    if (this.#isBuilt || !isEmpty || !(await this.#hasBuild(side, tests)))
      return first && { ...first, isBuilt: this.#isBuilt };
    this.#isBuilt = true;
    const second = await take();
    this.#isBuilt = second !== undefined && filesRun(second).size > 0;
    return this.#isBuilt && second ? { ...second, isBuilt: true } : second && first;
  }

  async #hasBuild(side: Side, tests: readonly TestResult[]): Promise<boolean> {
    const { loaded = [] } = await side.plainRun(tests);
    const versions = await this.#code.versions();
    return this.#options.suite.hasSetup || loaded.some(({ path, isNew }) => isNew && !versions.has(path));
  }

  /** Whether the tests load none of these files, and something that was built. */
  async #runsBuildOf(side: Side, tests: readonly TestResult[], paths: string[]): Promise<boolean> {
    const { loaded = [] } = await side.plainRun(tests);
    return loaded.length > 0 && !loaded.some(({ path }) => paths.includes(path)) && this.#hasBuild(side, tests);
  }

  #workshop(): Workshop {
    const { source, suite, tree, onProgress } = this.#options;
    const [budget, isBuilt] = [this.#budget, this.#isBuilt];
    const stage = async (side: Side, texts: Texts, tests: readonly TestResult[]): Promise<Stage> => {
      const files = await side.filesWith(texts);
      if (!isBuilt) return { tree: side.tree, files, replay: (await side.plainRun(tests)).replay };
      const baked = await source.overlay(side.tree, files);
      const run = () =>
        suite.runMutated(baked, { files: {}, state: CONTROL }, { only: tests.slice(0, 1) }, budget.signal);
      return { tree: baked, files: {}, replay: (await budget.onCore(run)).replay };
    };
    const count = (mutant: Mutant, side: Side, result: Result) => {
      this.#planned.add(mutant);
      if (result.outcome === "unbuilt") this.#unbuilt.add(mutant);
      else if (result.outcome !== "untried")
        this.#tried.set(mutant, this.#tried.get(mutant) || (side.tree === tree && isCaught(result)));
      onProgress?.({ planned: this.#planned.size, tried: this.#tried.size, secondsLeft: budget.msLeft / 1000 });
    };
    const plainly = async (side: Side, mutant: Mutant, tests: readonly TestResult[]) => {
      const { outcome, catchers } = await this.confirm(side, mutant, tests);
      return { outcome, catchers };
    };
    return { budget, dir: source.dir, code: this.#code, notebook: this.#notebook, isBuilt, stage, count, plainly };
  }
}
