import { join } from "node:path";
import { applying, CounterfoilError } from "@counterfoil/core/internal";
import type { FilePatch } from "@counterfoil/patch";
import type { Harness } from "@counterfoil/runners";
import { runLimitations, type Source, type TestRun } from "@counterfoil/trial/internal";
import { unrun } from "../attempts.js";
import { manifestPath } from "../corpus/open.js";
import { editsIn } from "../edits.js";
import { planControls } from "../grading/control-tests.js";
import { gradeWithControls } from "../grading/controlled-run.js";
import { type Attempt, type CommitTask, type Conditions, type Graded, Refusal, type Rig } from "../model.js";
import { listWrongSolutions, type Tried } from "./controls.js";
import { hasFormerLists, migrateLists } from "./former-lists.js";
import { judgeRun } from "./judge.js";
import { setupFor } from "./lock-files.js";
import { withOrigin } from "./origin.js";
import { solutionTrees } from "./solutions.js";
import { harnessFor, testOptions } from "./test-command.js";
import { writeWorkplace } from "./workplace.js";

/** Half a fix can loop for ever, so a wrong solution gets this many times as long as the slowest attempt took. */
const CONTROL_PATIENCE = { factor: 10, leastSeconds: 20 };

export async function withCommitRig<T>(
  task: CommitTask,
  conditions: Conditions,
  work: (rig: Rig) => Promise<T>,
): Promise<T> {
  return withOrigin(task, conditions, async (source, confine) => {
    const refuse = (code: string, message: string) =>
      Refusal.of(code, join(conditions.root, manifestPath(task.id)), message);
    const { commit, tree } = task.manifest.base;
    const { tree: base } = await source.commit(commit);
    if (base !== tree) throw refuse("base_mismatch", `base.tree is ${tree}, but that commit has the tree ${base}`);
    const baseline = await source.apply(base, task.hiddenTests);
    if (!baseline.ok) throw refuse("patch_does_not_apply", `hidden_tests: ${baseline.findings[0]?.message}`);
    const harness = await harnessFor(source, baseline.tree, task.manifest);
    return work(new CommitRig(task, { ...conditions, confine }, source, baseline.tree, harness));
  });
}

class CommitRig implements Rig {
  #task: CommitTask;
  readonly #conditions: Conditions;
  readonly #source: Source;
  readonly #base: string;
  /** The base with the hidden tests. */
  readonly #baseline: string;
  readonly #trees: ReturnType<typeof solutionTrees>;
  readonly #seen = { unloadable: false, uncontrolled: false, slowest: 0 };
  #migration: Promise<void> | undefined;
  readonly #runs: Pick<TestRun, "borrowed" | "escaped" | "sandbox">[] = [];

  constructor(task: CommitTask, conditions: Conditions, source: Source, baseline: string, harness: Harness) {
    this.#task = task;
    this.#conditions = conditions;
    this.#source = source;
    this.#base = task.manifest.base.tree;
    this.#baseline = baseline;
    this.#trees = solutionTrees(source, task, harness, baseline);
  }

  async attempt(phase: string): Promise<Attempt> {
    if (phase !== "baseline") {
      const { restored: _, control: __, ...attempt } = await this.grade(this.#task.fix);
      return attempt;
    }
    const attempt = await this.#judge(await this.#test(this.#baseline), true);
    this.#seen.unloadable ||= attempt.results.some(({ status }) => status === "error");
    return attempt;
  }

  async grade(patch: readonly FilePatch[]): Promise<Graded> {
    const solved = await this.#trees.solved(patch);
    if ("cause" in solved) return { ...unrun("patch_failure", solved.cause), restored: [] };
    return { ...(await this.#gradeTree(solved.tree)), restored: solved.restored };
  }

  async doubt(patch: readonly FilePatch[]) {
    const solved = await this.#trees.forReading(patch);
    if (solved === undefined) return { findings: [], limitations: [] };
    return (await import("../grading/doubts.js")).doubtsOf(solved, {
      source: this.#source,
      baseline: this.#baseline,
      tests: this.#task.manifest.tests,
      redactor: this.#conditions.redactor,
      fixed: () => this.#trees.forReading(this.#task.fix),
      rivals: () => this.#rivals(patch),
      compare: this.#conditions.compare,
    });
  }

  async #rivals(patch: readonly FilePatch[]) {
    const [solved, fixed] = [await this.#trees.solved(patch), await this.#trees.honest()];
    if ("cause" in solved || fixed === this.#baseline) return undefined;
    const [{ confine, redactor }, { manifest }] = [this.#conditions, this.#task];
    const setup = await setupFor(this.#source, solved.tree, manifest.setup, manifest.extensions?.environment);
    const suite = { ...testOptions({ ...manifest, setup }), confine, redactor };
    return { source: this.#source, solved: solved.tree, fixed, suite, failToPass: manifest.fail_to_pass };
  }

  async #gradeTree(tree: string, timeout?: number) {
    const graded = await gradeWithControls(tree, await planControls(this.#source, this.#task, tree), {
      test: (each) => this.#test(each, timeout),
      judge: (run) => this.#judge(run, false),
      honestTree: () => this.#trees.honest(),
    });
    this.#seen.uncontrolled ||= graded.outcome === "pass" && graded.control === "none";
    return graded;
  }

  async manifest() {
    const { fail_to_pass, pass_to_pass, extensions } = this.#task.manifest;
    // A line of TAP names no file, and only later releases record a task's origin.
    const mayBeFormer = ![...fail_to_pass, ...pass_to_pass].some((id) => id.includes("::"));
    if (mayBeFormer && !extensions?.origin) await this.#judge(await this.#test(await this.#trees.honest()), false);
    return this.#task.manifest;
  }

  get project() {
    return { source: this.#source, base: this.#base };
  }

  async scrutinise(mutate: number | undefined) {
    const fixed = await this.#trees.patched(this.#task.fix);
    if ("cause" in fixed) return { findings: [] };
    const trees = { base: this.#base, baseline: this.#baseline, fixed: fixed.tree };
    const findings = await (await import("./untold-names.js")).untoldNames(this.#source, this.#task, trees);
    if (!mutate) return { findings };
    const grade = async (patched: string) =>
      this.#judge(await this.#test((await this.#trees.restore(patched)).tree, this.#patience()), false);
    const { confine, redactor } = this.#conditions;
    const { manifest } = this.#task;
    const setup = await setupFor(this.#source, fixed.tree, manifest.setup, manifest.extensions?.environment);
    const suite = this.#source.suite({
      ...testOptions({ ...manifest, setup }),
      confine,
      redactor,
      keepsReplay: true,
      logsLoads: true,
    });
    const { tree: graded } = await this.#trees.restore(fixed.tree);
    const planting = { source: this.#source, suite, ...trees, graded, seconds: mutate, grade, redactor };
    return { findings, mutation: await (await import("./mutants.js")).plantMutants(this.#task, planting) };
  }

  editsIn(folder: string): Promise<Buffer> {
    return editsIn(folder, { dir: this.#source.dir, tree: this.#base }, this.#conditions);
  }

  #patience(): number {
    const { factor, leastSeconds } = CONTROL_PATIENCE;
    return Math.min(this.#task.manifest.timeout, Math.ceil(Math.max(leastSeconds, factor * this.#seen.slowest)));
  }

  async wrongSolutions(mostHunks: number) {
    const timeout = this.#patience();
    const tryTree = async (patched: string, withControls = true): Promise<Tried> => {
      const { tree, restored } = await this.#trees.restore(patched);
      if (tree === this.#baseline) {
        const what = restored.length > 0 ? `grading undoes ${restored.join(", ")}, which leaves` : "this is";
        return { outcome: "caught", detail: `${what} the baseline, where the target tests fail` };
      }
      const { cause } = await (withControls
        ? this.#gradeTree(tree, timeout)
        : this.#judge(await this.#test(tree, timeout), false));
      return cause === null
        ? { outcome: "survived", detail: "every listed test passes" }
        : { outcome: "caught", detail: cause };
    };
    const tryPatch = async (files: readonly FilePatch[], withControls = true): Promise<Tried> => {
      const patched = await this.#trees.patched(files);
      return "cause" in patched ? { outcome: "not_run", detail: patched.cause } : tryTree(patched.tree, withControls);
    };
    const fixed = await this.#trees.patched(this.#task.fix);
    if ("cause" in fixed) return [];
    return listWrongSolutions(this.#task, mostHunks, {
      source: this.#source,
      base: this.#base,
      fixed: fixed.tree,
      tryPatch,
      tryTree,
      tryPartial: (files) => tryPatch(files, false),
    });
  }

  checkout(folder: string) {
    return writeWorkplace(this.#source, this.#task, folder);
  }

  limitations() {
    const { unloadable, uncontrolled } = this.#seen;
    return [
      ...runLimitations(this.#runs, this.#conditions.confine),
      ...applying([
        [
          unloadable,
          "fixed_by_loading",
          "Some target tests were red only in that their file failed to load without the fix; their assertions never ran there.",
        ],
        [uncontrolled, "no_control_test", "No control test could be run, so a rigged test runner would not show."],
      ]),
    ];
  }

  async #test(tree: string, timeout = this.#task.manifest.timeout): Promise<TestRun> {
    const { confine, redactor } = this.#conditions;
    const { manifest } = this.#task;
    const setup = await setupFor(this.#source, tree, manifest.setup, manifest.extensions?.environment);
    const start = async () => {
      const began = Date.now();
      const ended = await this.#source.test(tree, {
        ...testOptions({ ...manifest, setup }),
        timeout,
        confine,
        redactor,
      });
      this.#seen.slowest = Math.max(this.#seen.slowest, (Date.now() - began) / 1000);
      return ended;
    };
    const run = await (this.#conditions.inTurn?.(start) ?? start());
    this.#runs.push({ borrowed: run.borrowed, escaped: run.escaped, sandbox: run.sandbox });
    // Where the baseline cannot even start, the machine is at fault, and nothing is known of the task.
    if (run.problem?.code === "launch_failed" && tree === this.#baseline) {
      throw new CounterfoilError(
        "launch_failed",
        `could not run the tests of ${this.#task.id}: ${run.problem.message}`,
      );
    }
    return run;
  }

  async #judge(run: TestRun, isBaseline: boolean): Promise<Attempt> {
    if (hasFormerLists(this.#task.manifest, run)) this.#migration ??= this.#migrate();
    await this.#migration;
    return judgeRun(this.#task.manifest, run, isBaseline, this.#conditions.redactor);
  }

  async #migrate(): Promise<void> {
    const { manifest } = this.#task;
    const lists = migrateLists(manifest, await this.#test(await this.#trees.honest()));
    this.#task = { ...this.#task, manifest: { ...manifest, ...lists } };
  }
}
