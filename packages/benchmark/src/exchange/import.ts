import { availableParallelism } from "node:os";
import { basename, resolve } from "node:path";
import { CounterfoilError, type Finding, inParallel } from "@counterfoil/core/internal";
import { createTaskFromPatches, isInShard, type MakingOptions, type Shard } from "@counterfoil/qualify/internal";
import { withSource } from "@counterfoil/trial";
import { naming, ofOneTask } from "../failures.js";
import { listOf, recordOf, settingsIn, TEXTS } from "./instance.js";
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

/** Kept as texts, beside the whole record. */
const KEPT_KEYS = ["repo", "version", "created_at", "environment_setup_commit"];

/** Makes a task of each instance whose base is in the clone, and whose tests do here what it says of them. */
export async function importTasks(options: ImportOptions): Promise<Imported> {
  const { dir = ".", shard, signal, jobs = availableParallelism() } = options;
  const { byId, repeated } = lastOfEach(await readRows(options.file));
  await withSource({ dir, signal }, (source) => source.history().branches());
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
  const swe_bench: Record<string, string> = Object.fromEntries(kept);
  const date = new Date(swe_bench.created_at ?? "").toJSON()?.replace(".000Z", "Z");
  const origin = { repository: swe_bench.repo || basename(resolve(options.dir ?? ".")), ...(date && { date }) };
  const { prompt_rewritten = false, controls = [], ...own } = settingsIn(row);
  return createTaskFromPatches({
    ...options,
    command: options.command?.length ? options.command : own.command,
    setup: options.setup ?? own.setup ?? undefined,
    junit: options.junit ?? own.junit,
    tests: options.tests ?? own.tests,
    timeout: options.timeout ?? own.timeout,
    category: own.category,
    controls: controls.map(([name, patch]) => [name, Buffer.from(patch)]),
    id,
    base: text("base_commit").trim(),
    fix: TEXTS.patch(text("patch")),
    hiddenTests: TEXTS.test_patch(text("test_patch", "")),
    prompt: TEXTS.problem_statement(text("problem_statement")),
    testFiles: [...new Set([...targets, ...others].flatMap((each) => /^(\S+?\.py)::/.exec(each)?.[1] ?? []))],
    extensions: { origin, prompt_rewritten, swe_bench, swe_bench_record: recordOf(row) },
    choose: (observed) => mapLists(targets, others, observed),
  });
}

const invalid = (message: string) => new CounterfoilError("invalid_instance", message);

function asText(key: string, value: unknown): string {
  const isTime = value instanceof Date || (key === "created_at" && typeof value !== "string");
  return (isTime && new Date(Number(value)).toJSON()) || String(value);
}
