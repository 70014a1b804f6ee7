import { mkdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import {
  CounterfoilError,
  couldNot,
  type Finding,
  inParallel,
  isCounterfoilError,
  realLocation,
  UsageError,
} from "@counterfoil/core/internal";
import {
  type CodevetterReceipt,
  loadSigningKey,
  prepareReceiptsFolder,
  type QualificationReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { throwIfInterrupted } from "./attempts.js";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { jsonText, writeWhole } from "./corpus/files.js";
import { changedInputs, newestInLedger, soundReceiptAt } from "./corpus/kept.js";
import { type Corpus, findTask, type Listing, openCorpus, readTask } from "./corpus/open.js";
import { corpusRevision } from "./corpus/revision.js";
import { collectRefusal, type Mutation, refusalFindings, type Task } from "./model.js";
import { runPhases } from "./phases.js";
import { buildReceipt, publishedForm } from "./receipt.js";
import { checkShard, isInShard, type Shard } from "./shard.js";

const DEFAULTS = { repeat: 2, maxHunks: 20, receipts: "receipts" };

interface QualifyOptions extends RunOptions {
  /** The ledger's folder, which gets a receipt of every qualification. Default: `receipts`. */
  receipts?: string;
  /** A private key's file, to sign those with. */
  sign?: string;
  /** How many runs may overlap. Default: one for each core, and never two of one task. */
  jobs?: number;
  /** Attempts in each phase of a repository task. Default: 2. A CodeVetter task states its own. */
  repeat?: number;
  /** How many hunks of a fix to revert, one at a time. Default: 20. */
  maxHunks?: number;
  /** Seconds, for each repository task, in which to plant mutants in the lines of its fix. Default: none. */
  mutate?: number;
  /** Reuses a receipt for the same inputs: the one at `out` or, without that, the newest in `receipts`. */
  resume?: boolean;
  /** Receipts folders that an earlier try at this very run wrote. A task that has a receipt there is not repeated. */
  drafts?: readonly string[];
  /** Takes the new receipts in place of `receipts`, for the caller to move there. */
  draft?: string;
  /** `done` counts tasks, and has a fraction while one is under way. */
  onProgress?(done: number, total: number): void;
}

export interface QualifyTaskOptions extends QualifyOptions {
  task: string;
  /** A file for the receipt in the task's own format. */
  out?: string;
}

export interface QualifyCorpusOptions extends QualifyOptions {
  /** A folder that gets `TASK_ID.json` for each task, in the task's own format. */
  out?: string;
  shard?: Shard;
  onTask?(result: TaskResult): void;
}

export interface TaskResult {
  task_id: string;
  qualified: boolean;
  /** `refused`: its files are wrong, and nothing ran. `no_verdict`: it could not be checked here. */
  state: "ran" | "resumed" | "refused" | "no_verdict";
  detail: string;
  findings: Finding[];
  /** The mutants that its tests accept. */
  survivors?: Mutation["survivors"];
  /** In the task's own format. */
  receipt: CodevetterReceipt | QualificationReceipt | null;
  /** The file of the ledger's receipt, if the task ran. */
  recorded: string | null;
}

export interface CorpusResult {
  /** Whether every task qualified. */
  ok: boolean;
  /** Without their receipts, which would fill the memory of a large corpus. */
  tasks: Omit<TaskResult, "receipt">[];
  /** What is wrong with the corpus as a whole. */
  findings: Finding[];
}

/** Proves one task sound, or finds why it is not. Throws where there can be no verdict. */
export async function qualifyTask(options: QualifyTaskOptions): Promise<TaskResult> {
  const { root, task, out } = options;
  if (out !== undefined && (out.endsWith("/") || statSync(out, { throwIfNoEntry: false })?.isDirectory())) {
    throw new UsageError("usage", `for one task, --out names a file, such as ${join(out, `${task}.json`)}`);
  }
  const findings: Finding[] = [];
  const corpus = collectRefusal(findings, () => openCorpus(root));
  if (!corpus) return unjudged(task, "refused", findings);
  const listing = findTask(corpus, task);
  return (await prepare(corpus, options, [listing], out && dirname(out)))(listing, out);
}

/** Qualifies every task, or a shard's. One that is broken, or cannot be checked, does not stop the rest. */
export async function qualifyCorpus(options: QualifyCorpusOptions): Promise<CorpusResult> {
  const { root, out, shard, signal } = options;
  if (shard) checkShard(shard);
  const findings: Finding[] = [];
  const corpus = collectRefusal(findings, () => openCorpus(root));
  if (!corpus) return { ok: false, tasks: [], findings };
  if (corpus.tasks.length === 0) throw new CounterfoilError("no_tasks", `${root} has no tasks; task new makes one`);
  const listings = corpus.tasks.filter(({ id }) => !shard || isInShard(id, shard));
  const qualify = await prepare(corpus, options, listings, out);
  const tasks = await inParallel(listings, options.jobs ?? availableParallelism(), async (listing) => {
    const result = await qualify(listing, out && join(out, `${listing.id}.json`)).catch((thrown: unknown) => {
      throwIfInterrupted(signal);
      if (!isCounterfoilError(thrown)) throw thrown;
      return unjudged(listing.id, "no_verdict", [{ code: thrown.code, severity: "error", message: thrown.message }]);
    });
    options.onTask?.(result);
    const { receipt: _, ...summary } = result;
    return summary;
  });
  return { ok: tasks.every(({ qualified }) => qualified), tasks, findings };
}

/** Does all that could fail before any test runs, and returns the way to qualify each of `listings`. */
async function prepare(
  { root, index }: Corpus,
  options: QualifyOptions,
  listings: readonly Listing[],
  outFolder: string | undefined,
) {
  const { receipts = DEFAULTS.receipts, repeat = DEFAULTS.repeat, maxHunks = DEFAULTS.maxHunks, jobs = 1 } = options;
  for (const [name, value] of Object.entries({ repeat, maxHunks, jobs })) {
    if (!Number.isInteger(value) || value < 1) throw new UsageError("usage", `${name} must be a whole number from 1`);
  }
  const { mutate = 0 } = options;
  if (!(mutate >= 0 && Number.isFinite(mutate))) throw new UsageError("usage", "mutate must be a number of seconds");
  const sign = options.sign === undefined || options.draft ? undefined : loadSigningKey(options.sign);
  const conditions = conditionsOf(options, { receipts, key: options.sign });
  if (outFolder !== undefined) prepareOutFolder(outFolder, receipts, listings);
  const { draft = receipts, drafts = [] } = options;
  prepareReceiptsFolder(draft, { create: false });
  const drafted = new Map(drafts.flatMap((folder) => [...newestInLedger(folder)]));
  const { corpus_id: id = null, version = null } = index?.document ?? {};
  const corpus = { id, version, ...(await corpusRevision(root)) };
  const newest = options.resume && outFolder === undefined ? newestInLedger(receipts) : undefined;
  // A suite may hold a port or a file, so two runs of one task overlap only if no other task can use the spare jobs.
  const width = Math.max(1, Math.floor(jobs / listings.length));
  let done = 0;

  async function run(task: Task, out: string | undefined, advance: (share: number) => void): Promise<TaskResult> {
    const attempts = task.format === "codevetter" ? task.acceptance.repetitions : repeat;
    const keptFile = options.resume ? (out ?? newest?.get(task.id)?.file) : undefined;
    const kept = keptFile === undefined ? undefined : resumed(task, keptFile, attempts, mutate);
    if (kept && !drafted.has(task.id)) return kept;
    const file = drafted.get(task.id)?.file;
    const own = file === undefined ? undefined : soundReceiptAt(file);
    if (file && own && "inputs" in own && changedInputs(own, task).length === 0) return published(own, file, out);

    const started_at = new Date().toISOString();
    const plan = {
      repeat: attempts,
      mostHunks: maxHunks,
      mutate,
      width,
      onAttempt: () => advance(1 / (2 * attempts + 1)),
    };
    const body = buildReceipt(task, await runPhases(task, plan, conditions), { corpus, started_at });
    // Tests that the same signal ended say nothing of the task.
    throwIfInterrupted(options.signal);
    const { receipt, path } = await writeReceipt(body, { out: draft, sign });
    return published(receipt, path, out);
  }

  return async (listing: Listing, out: string | undefined): Promise<TaskResult> => {
    throwIfInterrupted(options.signal);
    let own = 0;
    const advance = (share: number) => {
      own += share;
      done += share;
      options.onProgress?.(Number(done.toFixed(6)), listings.length);
    };
    try {
      return await run(readTask(root, listing), out, advance);
    } catch (error) {
      return unjudged(listing.id, "refused", refusalFindings(error));
    } finally {
      advance(1 - own);
    }
  };
}

function published(receipt: QualificationReceipt, recorded: string, out: string | undefined): TaskResult {
  const form = publishedForm(receipt);
  if (out !== undefined) writeWhole(out, jsonText(form));
  const { task_id, qualified, detail, findings } = receipt;
  return { task_id, qualified, state: "ran", detail, findings, ...survivorsOf(receipt), receipt: form, recorded };
}

function prepareOutFolder(folder: string, receipts: string, listings: readonly Listing[]): void {
  // A copy of our sealed receipt in the ledger's folder would look like a forgery. A CodeVetter receipt would not.
  const writesSealed = listings.some(({ entry, faults }) => !entry && faults.length === 0);
  if (writesSealed && realLocation(folder) === realLocation(receipts)) {
    throw new UsageError(
      "usage",
      `--out and --receipts both lead to ${folder}, but a ledger needs a folder of its own`,
    );
  }
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw couldNot(`create ${folder}`, error);
  }
}

/** A failed qualification is reused too: rerunning until a task passes would hide a flaky one. */
function resumed(task: Task, file: string, attempts: number, mutate: number): TaskResult | undefined {
  const kept = soundReceiptAt(file);
  if (!kept || !("cleanup" in kept) || changedInputs(kept, task).length > 0) return undefined;
  if (kept.baseline.attempts.length < attempts) return undefined;
  const isOurs = "findings" in kept;
  const wantsMutants = isOurs && kept.qualified && task.format === "repository";
  if (wantsMutants && (kept.extensions?.mutation?.seconds ?? 0) < mutate) return undefined;
  return {
    task_id: task.id,
    qualified: kept.qualified,
    state: "resumed",
    detail: `unchanged since ${file}: baseline ${kept.baseline.status}, known_good ${kept.known_good.status}`,
    findings: isOurs ? kept.findings : [],
    ...(isOurs && survivorsOf(kept)),
    receipt: isOurs ? publishedForm(kept) : kept,
    recorded: null,
  };
}

function survivorsOf({ extensions }: QualificationReceipt): Pick<TaskResult, "survivors"> {
  return extensions?.mutation ? { survivors: extensions.mutation.survivors } : {};
}

function unjudged(task_id: string, state: TaskResult["state"], findings: Finding[]): TaskResult {
  const detail = state === "refused" ? "refused before anything ran" : "could not be checked";
  return { task_id, qualified: false, state, detail, findings, receipt: null, recorded: null };
}
