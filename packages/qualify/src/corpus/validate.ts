import { join } from "node:path";
import { type Finding, sha256Hex } from "@counterfoil/core";
import { collectRefusal, Refusal, type Task } from "../model.js";
import { MAX_BYTES, readPinned } from "./files.js";
import { changedInputs, parseReceipt, soundReceiptAt, staleMessage } from "./kept.js";
import {
  type Corpus,
  INDEX_NAME,
  isPresent,
  keptReceiptPath,
  type Listing,
  manifestPath,
  openCorpus,
  readTask,
} from "./open.js";

/** CodeVetter's report, with `findings` added. */
export interface CorpusReport {
  schema_version: "codevetter.agent-task-corpus-validation.v1";
  corpus: { id: string | null; version: string | null; index_sha256: string | null };
  /** Of the valid tasks, as are `coverage` and `gates`. */
  counts: { categories: number; qualified_tasks: number; tasks: number };
  coverage: { categories: string[]; lanes: string[]; runtimes: string[] };
  tasks: {
    task_id: string;
    manifest_sha256: string | null;
    lane: string | null;
    runtime: string | null;
    category: string | null;
    qualified: boolean;
    valid: boolean;
  }[];
  gates: { id: string; passed: boolean; expected: string; actual: number | string }[];
  errors: string[];
  warnings: string[];
  valid: boolean;
  publishable: boolean;
  /** The errors and warnings, with their codes and places. */
  findings: Finding[];
}

/** Checks every task's files and kept receipt, one task at a time, and weighs the readiness gates. Nothing is run. */
export function validateCorpus({ root }: { root: string }): CorpusReport {
  const findings: Finding[] = [];
  const corpus: Corpus = collectRefusal(findings, () => openCorpus(root)) ?? { root, tasks: [], unlisted: [] };
  for (const name of corpus.unlisted) {
    const message = `${INDEX_NAME} does not list this task, so it does not count; task seal adds it`;
    findings.push({ code: "unlisted_task", severity: "warning", path: join(root, manifestPath(name)), message });
  }
  const tasks = corpus.tasks.map((listing) => examine(root, listing, findings));
  const sound = tasks.filter(({ valid }) => valid);
  const distinct = (key: keyof Task["labels"]) => [...new Set(sound.flatMap((task) => task[key] ?? []))].sort();
  const coverage = { categories: distinct("category"), lanes: distinct("lane"), runtimes: distinct("runtime") };
  const counts = {
    categories: coverage.categories.length,
    qualified_tasks: sound.filter(({ qualified }) => qualified).length,
    tasks: sound.length,
  };
  const gates = weighGates(counts, coverage).filter(({ id }) => corpus.index || id === "qualification-count");
  const lines = (wanted: string) =>
    findings
      .filter(({ severity }) => severity === wanted)
      .map(({ path, message }) => `${path}: ${message}`)
      .sort();
  const errors = lines("error");
  const { document, bytes } = corpus.index ?? {};
  return {
    schema_version: "codevetter.agent-task-corpus-validation.v1",
    corpus: {
      id: document?.corpus_id ?? null,
      version: document?.version ?? null,
      index_sha256: bytes ? sha256Hex(bytes) : null,
    },
    counts,
    coverage,
    tasks,
    gates,
    errors,
    warnings: lines("warning"),
    valid: errors.length === 0,
    publishable: errors.length === 0 && gates.every(({ passed }) => passed),
    findings,
  };
}

function examine(root: string, listing: Listing, findings: Finding[]): CorpusReport["tasks"][number] {
  const task = collectRefusal(findings, () => readTask(root, listing));
  const qualified =
    task &&
    collectRefusal(findings, () =>
      listing.entry ? hasIndexedReceipt(root, listing, task) : hasKeptReceipt(root, task, findings),
    );
  const verdict = { qualified: qualified ?? false, valid: qualified !== undefined };
  const manifest_sha256 = task?.inputs.manifest ?? listing.entry?.manifest.sha256 ?? null;
  return {
    task_id: listing.id,
    manifest_sha256,
    lane: null,
    runtime: null,
    category: null,
    ...task?.labels,
    ...verdict,
  };
}

/** The index refers to such a receipt, so an invalid one makes the task invalid. */
function hasIndexedReceipt(root: string, { entry }: Listing, task: Task): boolean {
  if (!entry?.qualification) return false;
  const file = join(root, entry.qualification.path);
  const receipt = parseReceipt(file, readPinned(root, entry.qualification, MAX_BYTES.document));
  if (!receipt) throw Refusal.of("not_a_receipt", file, "this is no qualification receipt");
  const changed = changedInputs(receipt, task);
  if (changed.length > 0) throw Refusal.of("receipt_stale", file, staleMessage(task.id, changed));
  if (!receipt.qualified)
    throw Refusal.of("not_qualified", file, `the index lists this receipt, but it does not qualify ${task.id}`);
  return true;
}

function hasKeptReceipt(root: string, task: Task, findings: Finding[]): boolean {
  const path = join(root, keptReceiptPath(task.id));
  if (!isPresent(path)) return false;
  const receipt = soundReceiptAt(path);
  const changed = receipt ? changedInputs(receipt, task) : [];
  if (receipt && changed.length === 0) return receipt.qualified;
  const [code, message] = receipt
    ? ["receipt_stale", staleMessage(task.id, changed)]
    : ["receipt_invalid", "this receipt does not validate"];
  findings.push({ code, severity: receipt ? "warning" : "error", path, message: `${message}; qualify it again` });
  return false;
}

/** CodeVetter's rule. Of any other corpus, we ask only that every task qualifies. */
function weighGates(
  { tasks, qualified_tasks, categories }: CorpusReport["counts"],
  coverage: CorpusReport["coverage"],
) {
  const covers = (id: string, needed: string[], values: string[]) => ({
    id,
    passed: needed.every((each) => values.includes(each)),
    expected: needed.join(),
    actual: values.join() || "none",
  });
  return [
    { id: "task-count", passed: tasks >= 30 && tasks <= 50, expected: "30-50", actual: tasks },
    {
      id: "qualification-count",
      passed: tasks > 0 && qualified_tasks === tasks,
      expected: "all tasks",
      actual: qualified_tasks,
    },
    covers("lane-coverage", ["api", "browser"], coverage.lanes),
    covers("runtime-coverage", ["node", "typescript"], coverage.runtimes),
    { id: "failure-category-count", passed: categories >= 6, expected: ">=6", actual: categories },
  ];
}
