import { availableParallelism } from "node:os";
import { CounterfoilError, type Finding, inParallel } from "@counterfoil/core";
import { createTaskFromPatches, isInShard, type MakingOptions, type Shard } from "@counterfoil/qualify";
import { withSource } from "@counterfoil/trial";
import { naming, ofOneTask } from "../failures.js";
import { lastOfEach, type Row, readRows } from "./records.js";
import { mapLists } from "./test-ids.js";

export interface ImportOptions extends MakingOptions {
  /** SWE-bench's instances, as JSON, JSON Lines or Parquet. */
  file: string;
  shard?: Shard;
  /** Default: one for each core. */
  jobs?: number;
  onProgress?(done: number, total: number): void;
}

export interface Imported {
  /** Ids, in the file's order. */
  made: string[];
  /** An instance that the corpus already has is here too, as `task_exists`. */
  skipped: { instance_id: string; code: string; message: string }[];
  findings: Finding[];
}

/** Kept for an export. The hints are not, since they can give the fix away. */
const KEPT_KEYS = ["repo", "version", "created_at", "environment_setup_commit"];

/** Makes a task of each instance whose base is in the clone, and whose tests do here what it says of them. */
export async function importTasks(options: ImportOptions): Promise<Imported> {
  const { dir = ".", shard, signal, jobs = availableParallelism() } = options;
  const { byId, repeated } = lastOfEach(await readRows(options.file));
  await withSource({ dir, signal }, (source) => source.branches());
  const instances = [...byId].filter(([id]) => !shard || isInShard(id, shard));
  const imported: Imported = {
    made: [],
    skipped: [],
    findings: naming("duplicate_instance", "only the last record of each was read", repeated),
  };
  let done = 0;
  const settled = await inParallel(instances, jobs, async ([id, row]) => {
    const { ok, findings } = await importOne(id, row, options).catch((thrown: unknown) => {
      const { code, message } = ofOneTask(thrown);
      const findings: Finding[] = [{ code, severity: "error", message }];
      return { ok: false, findings };
    });
    options.onProgress?.(++done, instances.length);
    return { id, ok, findings };
  });
  for (const { id, ok, findings } of settled) {
    const { code = "refused", message = "" } = findings.find(({ severity }) => severity === "error") ?? {};
    if (!ok) imported.skipped.push({ instance_id: id, code, message });
    else {
      imported.made.push(id);
      imported.findings.push(...findings.map((each) => ({ ...each, message: `${id}: ${each.message}` })));
    }
  }
  return imported;
}

async function importOne(id: string, row: Row, options: ImportOptions) {
  const text = (key: string, otherwise?: string) => {
    const value = row[key] ?? otherwise;
    if (typeof value !== "string" || (value.trim() === "" && otherwise === undefined))
      throw invalid(`it has no ${key}`);
    return value;
  };
  const [targets, others] = [listOf(row, "FAIL_TO_PASS"), listOf(row, "PASS_TO_PASS")];
  if (targets.length === 0) throw invalid("its FAIL_TO_PASS is empty");
  const kept = KEPT_KEYS.flatMap((key) =>
    row[key] === undefined || row[key] === null ? [] : [[key, asText(key, row[key])]],
  );
  return createTaskFromPatches({
    ...options,
    id,
    base: text("base_commit").trim(),
    fix: withFinalNewline(text("patch")),
    hiddenTests: withFinalNewline(text("test_patch", "")),
    prompt: text("problem_statement").replaceAll("\r\n", "\n"),
    testFiles: [...new Set([...targets, ...others].flatMap((each) => /^(\S+?\.py)::/.exec(each)?.[1] ?? []))],
    extensions: { swe_bench: Object.fromEntries(kept) },
    choose: (observed) => mapLists(targets, others, observed),
  });
}

const invalid = (message: string) => new CounterfoilError("invalid_instance", message);

/** Patches that went through a data set or a model often lose it. */
export const withFinalNewline = (patch: string) => (patch === "" || patch.endsWith("\n") ? patch : `${patch}\n`);

/** A list comes as an array, or as a string that holds one. */
function listOf(row: Row, key: string): string[] {
  let value = row[key] ?? [];
  try {
    if (typeof value === "string") value = JSON.parse(value.trim() || "[]");
  } catch {
    // It is refused below.
  }
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) return value;
  throw invalid(`its ${key} is not a list of test ids`);
}

function asText(key: string, value: unknown): string {
  const isTime = value instanceof Date || (key === "created_at" && typeof value !== "string");
  return (isTime && new Date(Number(value)).toJSON()) || String(value);
}
