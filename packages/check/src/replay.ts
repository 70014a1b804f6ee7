// Runs again what a finding rests on: the old and the new form of one test, with the finding's mutant if it has one.
import { CounterfoilError, decodeText, UsageError } from "@counterfoil/core/internal";
import { SANDBOX_ADVICE, type SandboxOptions } from "@counterfoil/exec/internal";
import { isCaught, isMissed, type Texts, withExperiment } from "@counterfoil/experiment/internal";
import { parsePatch, touchedPaths } from "@counterfoil/patch";
import type { Cause, CheckReceipt } from "@counterfoil/receipts/internal";
import { type Source, type Suite, type TestResult, withSource } from "@counterfoil/trial/internal";
import type { Trial } from "./evidence/evidence.js";
import { gatherChange } from "./evidence/gather.js";
import { fourTrees } from "./evidence/mixed-trees.js";
import { causeWithId, type LastCheckOptions, lastCheck } from "./last-check.js";
import { masksFor } from "./masks.js";
import { openSuite } from "./open-suite.js";

export interface ReplayOptions extends LastCheckOptions, SandboxOptions, Pick<Trial, "onStep"> {
  /** From the last check's `extensions.causes`. */
  id: string;
  /** Default: the command of that check. */
  command?: readonly string[];
  signal?: AbortSignal;
}

export interface Replayed {
  id: string;
  summary: string;
  /** Puts the bug into the changed code. Null for a finding that needs no bug. */
  patch: string | null;
  runs: {
    /** Those before the change or after it. Both run on the changed code. */
    tests: "old" | "new";
    /** A test's id, a file, or null for the whole suite. */
    ran: string | null;
    outcome: "passed" | "failed" | "not_run";
    /** Redacted. */
    output: string;
  }[];
}

type Plan = NonNullable<Cause["replay"]>;
type Run = Omit<Replayed["runs"][number], "tests">;

/** Replays a finding of the last check. A check of the working tree is replayed on the files as they are now. */
export async function replayFinding(options: ReplayOptions): Promise<Replayed> {
  const { dir = ".", signal, onStep } = options;
  const { receipt } = await lastCheck(options);
  const { id, summary, replay } = causeWithId(receipt, options.id);
  if (!replay) throw new UsageError("not_replayable", `${id} rests on no run of a test, so there is nothing to replay`);
  const command = options.command?.length ? options.command : (receipt.command ?? []);
  if (command.some((word) => word.includes("[REDACTED]")))
    throw new UsageError("usage", "a secret was masked in the check's test command, so give that command after --");

  return withSource({ dir, signal }, async (source) => {
    const { settings } = receipt;
    const setup = settings.setup?.includes("[REDACTED]") ? undefined : (settings.setup ?? undefined);
    const { suite, redactor } = await openSuite(source, {
      ...settings,
      setup,
      ...options,
      command,
      base: receipt.base.commit,
    });
    const [base, head] = [(await source.commit(receipt.base.commit)).tree, await headOf(source, receipt)];
    const change = await gatherChange({ source, base, head, settings, redactor });
    source.freshen(change.changes.map(({ path }) => path));
    const trees = { old: (await fourTrees(change)).head_with_original_tests, new: head };
    const texts = replay.mutant && (await mutatedTexts(source, suite, head, replay.mutant.patch));

    const runs: Replayed["runs"] = [];
    for (const tests of replay.test && trees.old !== head ? (["old", "new"] as const) : (["new"] as const)) {
      onStep?.(`running the ${tests} ${replay.test ? "test" : "tests"}`);
      const tree = trees[tests];
      const { ran, all, chosen } = await choose(source, suite, tree, replay);
      const run = !texts
        ? await runPlainly(suite, tree, chosen)
        : await withExperiment(
            { source, suite, tree: head, isTest: change.isTest, seconds: settings.timeout, fresh: true },
            async (experiment) => {
              const side = experiment.side(tree, all);
              const passing = chosen?.filter((test) => side.passing.includes(test));
              if (passing?.length === 0) return runPlainly(suite, tree, []);
              const proof = await experiment.confirm(side, { texts }, passing);
              const outcome = isCaught(proof) ? "failed" : isMissed(proof) ? "passed" : "not_run";
              // A runner may be told to print no failure for a mutant.
              const [{ message = "" } = {}] = proof.catchers;
              const isTold = proof.output.includes(message.split("\n", 1).join());
              return { outcome, output: isTold ? proof.output : `${proof.output.trimEnd()}\n${message}\n` } as const;
            },
          );
      runs.push({ tests, ran, outcome: run.outcome, output: masksFor(change).code(run.output) });
    }
    return { id, summary, patch: replay.mutant?.patch ?? null, runs };
  });
}

async function headOf(source: Source, { head, extensions }: CheckReceipt): Promise<string> {
  if (head.revision !== null) return (await source.commit(head.commit)).tree;
  return extensions?.staged ? source.indexTree() : source.workingTree();
}

async function mutatedTexts(source: Source, suite: Suite, head: string, patch = ""): Promise<Texts> {
  if (!(await suite.mayMutate()))
    throw new CounterfoilError(
      "not_replayable",
      `this machine has no sandbox for mutants; ${SANDBOX_ADVICE}, or pass --unconfined`,
    );
  const { files } = parsePatch(Buffer.from(patch));
  const applied = files.length > 0 ? await source.apply(head, files) : undefined;
  if (!applied?.ok) {
    const cause = applied ? "no longer fits the code; check again" : "was too long for the receipt to keep";
    throw new CounterfoilError("not_replayable", `the finding's mutant ${cause}`);
  }
  const texts: Record<string, string> = {};
  for (const path of touchedPaths(files)) texts[path] = decodeText((await source.read(applied.tree, path)) ?? "");
  return texts;
}

/** The test itself. Where it is gone: the rest of its file, or else every test, for which `chosen` is undefined. */
async function choose(source: Source, suite: Suite, tree: string, { test, file }: Plan) {
  const isThere = file !== undefined && (await source.read(tree, file)) !== undefined;
  const all = (await suite.run(tree, isThere ? { only: [{ file }] } : {})).tests ?? [];
  const own = all.filter(({ id }) => id === test);
  if (own.length > 0) return { ran: test ?? null, all, chosen: own };
  return isThere ? { ran: file, all, chosen: all.filter((each) => each.file === file) } : { ran: null, all };
}

async function runPlainly(suite: Suite, tree: string, chosen: TestResult[] | undefined): Promise<Omit<Run, "ran">> {
  if (chosen?.length === 0) return { outcome: "not_run", output: "" };
  const { tests, passed, stdout, stderr } = await (chosen ? suite.rerun(tree, chosen) : suite.run(tree));
  const own = tests?.filter(({ id }) => !chosen || chosen.some((test) => test.id === id)) ?? [];
  const outcomes = own.length > 0 ? own.map(({ outcome }) => outcome) : [passed ? "skipped" : "failed"];
  const outcome = outcomes.includes("failed") ? "failed" : outcomes.includes("passed") ? "passed" : "not_run";
  return { outcome, output: stdout.text + stderr.text };
}
