import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  CORPUS_KINDS,
  mergeReceipts,
  parseShard,
  qualifyCorpus,
  sealTasks,
  validateCorpus,
} from "@counterfoil/qualify";
import { verifyReceipts } from "@counterfoil/receipts";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sh, tempFolder } from "#support";
import { writeDriverCorpus } from "../../../scripts/lib/driver-corpus.mjs";
import { isInShard } from "../src/shard.js";

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const corpusOf = (tasks) => writeDriverCorpus(tempFolder(), tasks);

describe("a broken task", () => {
  it.each([
    ["hash_mismatch", "checks.mjs", "echo >> checks.mjs"],
    ["hash_mismatch", "task.md", "sed -i 's/$/\\r/' task.md"],
    ["symlink", "fixture.json", "mv fixture.json real.json; ln -s real.json fixture.json"],
    ["path_outside_root", "task.json", 'mv ../a "$OLDPWD.moved"; ln -s "$OLDPWD.moved" "$OLDPWD/tasks/a"'],
    ["too_large", "known-good.json", "truncate -s 262145 known-good.json"],
    ["empty_file", "task.md", ": > task.md"],
    ["not_a_file", "task.md", "rm task.md; mkfifo task.md"],
    ["file_not_found", "task.md", "rm task.md"],
    ["unsafe_path", "corpus.json", "sed -i 's#tasks/a/#../a/#' ../../corpus.json"],
  ])("is refused with %s, naming %s", (code, file, script) => {
    const root = writeDriverCorpus(join(tempFolder(), "corpus"), { a: {}, b: {} });
    sh(root, `cd tasks/a; ${script}`);
    const report = validateCorpus({ root });
    expect(report.findings).toEqual([expect.objectContaining({ code, path: expect.stringContaining(file) })]);
    expect(report.tasks.map(({ valid }) => valid)).toEqual([false, true]);
  });

  it.each([
    ["task_id_mismatch", { knownGood: (document) => Object.assign(document, { task_id: "b" }) }],
    ["checks_mismatch", { acceptance: (document) => document.regression_checks.pop() }],
    ["unknown_file", { knownGood: ({ files }) => Object.assign(files[0], { path: "new.mjs" }) }],
    ["driver_exposed", { fixture: ({ files }) => files.unshift({ ...files[0], path: "checks.mjs" }) }],
  ])("is refused with %s", (code, edit) => {
    expect(codesOf(validateCorpus({ root: corpusOf({ a: { edit } }) }))).toEqual([code]);
  });

  it("does not stop the others", async () => {
    const [root, out] = [corpusOf({ a: {}, b: {} }), tempFolder()];
    sh(root, "echo >> tasks/a/task.md");
    const { ok, tasks } = await qualifyCorpus({ root, out, receipts: tempFolder() });
    expect([ok, ...tasks.map(({ state }) => state), ...readdirSync(out)]).toEqual([false, "refused", "ran", "b.json"]);
  });
});

it("takes more than 50 tasks as valid, but not as ready", () => {
  const report = validateCorpus({
    root: corpusOf(Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`t${n}`, {}]))),
  });
  expect(report).toMatchObject({ valid: true, publishable: false });
  expect(report.gates[0]).toEqual({ id: "task-count", passed: false, expected: "30-50", actual: 51 });
});

it("shards, merges, indexes, resumes, and notices an edit at each step", async () => {
  const [root, shards, receipts] = [corpusOf({ a: {}, b: {}, c: {} }), tempFolder(), tempFolder()];
  const out = join(root, "qualifications");
  for (const index of [1, 2]) {
    const folder = join(shards, `${index}`);
    await qualifyCorpus({
      root,
      shard: { index, total: 2 },
      out: join(folder, "out"),
      receipts: join(folder, "ledger"),
    });
  }
  const merge = (...from) => mergeReceipts({ root, from, out });
  expect(new Set(codesOf(merge(join(shards, "1"))))).toEqual(new Set(["receipt_missing"]));
  const copy = tempFolder();
  cpSync(join(shards, "1"), copy, { recursive: true });
  expect(new Set(codesOf(merge(shards, copy)))).toEqual(new Set(["receipt_doubled"]));
  expect(existsSync(out)).toBe(false);

  expect(merge(join(shards, "1/ledger"), join(shards, "2/ledger")).ok).toBe(true);
  const fromLedgers = readFileSync(join(out, "a.json"));
  expect(merge(shards).ok).toBe(true);
  expect(readFileSync(join(out, "a.json"))).toEqual(fromLedgers);
  expect(sealTasks({ root }).written).toEqual([join(root, "corpus.json")]);
  expect(validateCorpus({ root }).counts.qualified_tasks).toBe(3);
  const against = async () => (await verifyReceipts([out, shards], { against: root, kinds: CORPUS_KINDS })).status;
  expect(await against()).toBe("pass");

  sh(root, "echo >> tasks/b/checks.mjs");
  expect(await against()).toBe("stale");
  expect(sealTasks({ root, task: "b" }).ok).toBe(true);
  expect(await against()).toBe("stale");
  expect(codesOf(merge(shards))).toEqual(["receipt_stale"]);
  expect(validateCorpus({ root })).toMatchObject({ valid: true, counts: { qualified_tasks: 2 } });
  const states = async (options) =>
    (await qualifyCorpus({ root, receipts, resume: true, ...options })).tasks.map(({ state }) => state);
  expect(await states({ out })).toEqual(["resumed", "ran", "resumed"]);
  expect(await states({})).toEqual(["ran", "resumed", "ran"]);
});

describe("shards", () => {
  it("hold each task exactly once", () => {
    const once = (id, total) =>
      Array.from({ length: total }, (_, at) => isInShard(id, { index: at + 1, total })).filter(Boolean).length === 1;
    fc.assert(fc.property(fc.string(), fc.integer({ min: 1, max: 40 }), once), { seed: 5 });
  });

  it.each([
    ["2/4", { JOB_COMPLETION_INDEX: "0" }],
    ["auto/4", { JOB_COMPLETION_INDEX: "1" }],
    ["auto/4", { AWS_BATCH_JOB_ARRAY_INDEX: "1" }],
    ["auto", { GITLAB_CI: "true", CI_NODE_INDEX: "2", CI_NODE_TOTAL: "4" }],
    [
      "auto",
      { SLURM_ARRAY_TASK_ID: "7", SLURM_ARRAY_TASK_MIN: "5", SLURM_ARRAY_TASK_STEP: "2", SLURM_ARRAY_TASK_COUNT: "4" },
    ],
    ["auto/4", { SLURM_ARRAY_TASK_ID: "2", SLURM_ARRAY_TASK_MIN: "0", SLURM_ARRAY_TASK_COUNT: "4" }],
    ["auto/4", { SLURM_ARRAY_TASK_ID: "2", SLURM_ARRAY_TASK_MIN: "2", SLURM_ARRAY_TASK_COUNT: "1" }],
  ])("reads %s with %o as 2 of 4", (text, env) => expect(parseShard(text, env)).toEqual({ index: 2, total: 4 }));

  it.each([
    ["0/4", {}],
    ["5/4", {}],
    ["4", {}],
    ["auto", { JOB_COMPLETION_INDEX: "1" }],
    ["auto/4", { CI_NODE_INDEX: "1" }],
    ["auto/3", { GITLAB_CI: "true", CI_NODE_INDEX: "2", CI_NODE_TOTAL: "4" }],
  ])("refuses %s with %o", (text, env) =>
    expect(() => parseShard(text, env)).toThrow(expect.objectContaining({ code: "invalid_shard" })),
  );
});
