import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { exportTasks, gradePredictions, importTasks } from "@counterfoil/benchmark";
import { listTasks, mineTasks } from "@counterfoil/qualify";
import { parquetWriteBuffer } from "hyparquet-writer";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { commit, counterfoil, sh, tempFolder, writeFiles } from "#support";
import { readRows } from "../src/exchange/records.js";
import { mapLists } from "../src/exchange/test-ids.js";
import { COMMAND, history, minedCorpus } from "./project.js";

const fileWith = (content) => join(tempFolder({ file: content }), "file");
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const edit = (from, to) => `--- a/double.sh\n+++ b/double.sh\n@@ -1 +1 @@\n-echo ${from}\n+echo ${to}`;

it("reads the same rows from every form of file", async () => {
  const rows = [
    { instance_id: "a", version: "2.20" },
    { instance_id: "b", version: "3" },
  ];
  const columnData = ["instance_id", "version"].map((name) => ({ name, data: rows.map((row) => row[name]) }));
  const forms = [
    `\ufeff${lines(rows).replaceAll("\n", " \r\n\r\n")}`,
    JSON.stringify(rows, null, 2),
    JSON.stringify({ a: rows[0], b: { version: "3" } }),
    Buffer.from(parquetWriteBuffer({ columnData })),
  ];
  for (const form of forms) expect(await readRows(fileWith(form))).toEqual(rows);
  await expect(readRows(fileWith(`${lines(rows)}{"instance_id"`))).rejects.toThrow(/line 3 is not JSON/);
  await expect(readRows(fileWith("PAR1 cut"))).rejects.toMatchObject({ code: "invalid_file" });
});

it("maps cut, bare and Django ids, and refuses a target that it cannot place", () => {
  const test = (file, ...names) => ({ id: [file, ...names].join("::"), file, names, outcome: "passed" });
  const tests = [
    test("t/a.py", "test_x[a b]"),
    test("t/a.py", "test_x[a c]"),
    test("tests/forms/tests.py", "Form", "test_y"),
    test("t/b.py", "test_z"),
  ];
  const ids = tests.map(({ id }) => id);
  const observed = { tests, fixed: ids.slice(0, 1), stillPassing: ids.slice(1), failing: [] };
  expect(mapLists(["t/a.py::test_x[a"], ["test_y (forms.tests.Form)", "test_z", "[100%]"], observed)).toEqual({
    fail_to_pass: ids.slice(0, 1),
    pass_to_pass: ids.slice(1).sort(),
    findings: [],
  });
  const codes = mapLists(["test_z", "test_q"], ["gone"], observed).findings.map(({ code }) => code);
  expect(codes).toEqual(["target_not_found", "target_not_failing", "tests_not_found"]);
});

it("leaves out a target that is expected to fail, unless it is the only one", () => {
  const tests = [
    { id: "a", outcome: "passed" },
    { id: "xfail", outcome: "skipped" },
  ];
  const chosen = (targets) => mapLists(targets, [], { tests, fixed: ["a"], stillPassing: [], failing: [] });
  expect(chosen(["a", "xfail"])).toMatchObject({ fail_to_pass: ["a"], findings: [{ code: "tests_left_out" }] });
  expect(chosen(["xfail"]).findings).toMatchObject([{ code: "target_not_fixed", severity: "error" }]);
});

it("imports what it exports, and names each instance that it cannot use", async () => {
  const { root, dir, double, half } = await minedCorpus();
  const out = join(tempFolder(), "tasks.jsonl");
  expect((await exportTasks({ root, format: "swe-bench", out })).exported).toEqual([double, half].sort());
  const row = (await readRows(out)).find(({ instance_id }) => instance_id === double);
  const rows = [
    row,
    { ...row, instance_id: "elsewhere", base_commit: "1".repeat(40) },
    { ...row, instance_id: "../escape" },
    { ...row, instance_id: "unfixed", patch: edit("$(($1 + 2))", "4") },
    { ...row, instance_id: "listless", FAIL_TO_PASS: "tests/five.sh" },
  ];
  const target = tempFolder();
  const { made, skipped } = await importTasks({ file: fileWith(lines(rows)), dir, root: target });
  expect(made).toEqual([double]);
  expect(skipped.map(({ code }) => code)).toEqual([
    "unknown_revision",
    "invalid_id",
    "target_not_fixed",
    "invalid_instance",
  ]);
  const [before, after] = [root, target].map((each) =>
    JSON.parse(readFileSync(join(each, "tasks", double, "task.json"), "utf8")),
  );
  for (const key of [
    "base",
    "fix",
    "hidden_tests",
    "prompt",
    "fail_to_pass",
    "pass_to_pass",
    "runner_files",
    "command",
  ])
    expect(after[key]).toEqual(before[key]);
});

it("gives back every key of an instance, each on one line for Python", async () => {
  const { root, dir, double } = await minedCorpus();
  const out = join(tempFolder(), "tasks.jsonl");
  await exportTasks({ root, format: "swe-bench", out });
  const { counterfoil_task: _, ...ours } = (await readRows(out)).find(({ instance_id }) => instance_id === double);
  const theirs = {
    ...ours,
    ...{
      instance_id: "o__r-1",
      image: "o/r",
      eval_script: "sh run.sh",
      hints_text: "Multiply",
      difficulty: { hours: 1 },
    },
    ...{ problem_statement: " One\u2028two\u0085\r\nthree", patch: ours.patch.trimEnd(), created_at: 1700000000000 },
    FAIL_TO_PASS: ["tests/five.sh"],
    PASS_TO_PASS: ["tests/two.sh", "[100%]"],
  };
  const target = tempFolder();
  await importTasks({ file: fileWith(lines([theirs])), dir, root: target, command: COMMAND });
  await exportTasks({ root: target, format: "swe-bench", out });
  expect(await readRows(out)).toEqual([theirs]);
  expect(readFileSync(out, "utf8")).not.toMatch(/[\u0085\u2028]/);
  expect(await listTasks({ root: target })).toMatchObject([
    { date: "2023-11-14T22:13:20Z", alias: expect.stringMatching(/^task-/) },
  ]);
});

it("lists where tasks stand, and exports none whose qualification failed", async () => {
  const { root, double, half } = await minedCorpus();
  const cwd = tempFolder();
  writeFiles(root, { [`tasks/${double}/controls/same.patch`]: `${edit("$(($1 + 2))", "$(($1 + $1))")}\n` });
  const run = (...args) => counterfoil([...args, "--root", root, "--json"], { cwd });
  run("task", "seal", "--all");
  run("qualify", "--task", double, "--repeat", "1");
  const states = () => Object.fromEntries(run("task", "list").json.tasks.map(({ task_id, state }) => [task_id, state]));
  expect(states()).toEqual({ [double]: "failed", [half]: "untried" });
  expect(run("task", "export", "--format", "swe-bench", "--out", "tasks.jsonl")).toMatchObject({
    status: 0,
    json: {
      exported: [half],
      skipped: [{ task_id: double, code: "not_qualified" }],
      findings: [{ code: "not_yet_qualified" }],
    },
  });
  sh(root, `rm tasks/${double}/controls/*; echo >> tasks/${half}/task.md`);
  run("task", "seal", "--task", double);
  expect(states()).toEqual({ [double]: "stale", [half]: "invalid" });
  expect(run("corpus", "readiness").json.gates.map(({ id }) => id)).toEqual(["qualification-count"]);
});

it("scores predictions by their model, once each, and splits them by repository and date", async () => {
  const { root, double, half } = await minedCorpus();
  sh(root, `sed -i 's/"date": ".*"/"date": "2020-05-01T00:00:00Z"/' tasks/${half}/task.json`);
  const cwd = tempFolder();
  const grade = (right, ...flags) => {
    const rows = [
      { instance_id: double, model_patch: edit("$(($1 + 2))", right), input_tokens: 70, cost_usd: 0.5 },
      { instance_id: half, model_patch: "", input_tokens: 30 },
    ];
    const file = fileWith(lines(rows.map((row) => ({ ...row, model_name_or_path: "m-1" }))));
    counterfoil(["task", "grade", "--root", root, "--predictions", file, ...flags], { cwd });
  };
  const score = (...flags) => counterfoil(["corpus", "score", "receipts", "--json", ...flags], { cwd }).json;
  grade("$(($1 + $1))");
  grade("$(($1 + $1))");
  const usage = { input_tokens: { total: 100, attempts: 2 }, cost_usd: { total: 0.5, attempts: 1 } };
  expect(score().agents).toMatchObject([
    { name: "m-1", attempts: 2, pass_at: { 1: 0.5 }, unconfined: 2, models: ["m-1"], usage },
  ]);
  const rates = (...flags) => score(...flags).parts.map(({ name, agents }) => [name, agents[0].pass_at[1]]);
  expect(rates("--cutoff", "2021-01-01")).toEqual([
    ["before 2021-01-01", 0],
    ["from 2021-01-01", 1],
  ]);
  expect(rates("--by", "month")[0]).toEqual(["2020-05", 0]);
  expect(rates("--by", "repository")).toEqual([[expect.stringMatching(/^counterfoil-test-/), 0.5]]);
  expect(score("--cutoff", "2021-02-30").code).toBe("usage");
  grade("4", "--attempt", "2");
  expect(score().agents[0].pass_at).toEqual({ 1: 0.25, 2: 0.5 });
});

it("grades predictions, and keeps its own failures apart from the agent's", async () => {
  const { root, double, half } = await minedCorpus();
  for (const id of ["wrong", "misfit", "drifted"]) {
    cpSync(join(root, "tasks", double), join(root, "tasks", id), { recursive: true });
    sh(root, `sed -i 's/"task_id": ".*"/"task_id": "${id}"/' tasks/${id}/task.json`);
  }
  sh(root, "echo >> tasks/drifted/fix.patch");
  const right = edit("$(($1 + 2))", "$(($1 + $1))");
  const patches = {
    [double]: right,
    [half]: null,
    wrong: edit("$(($1 + 2))", "4"),
    misfit: edit("0", "1"),
    drifted: right,
    stranger: right,
  };
  const file = fileWith(
    lines(Object.entries(patches).map(([instance_id, model_patch]) => ({ instance_id, model_patch }))),
  );
  const { status, json } = counterfoil([
    "task",
    "grade",
    "--root",
    root,
    "--predictions",
    file,
    "--out",
    tempFolder(),
    "--json",
  ]);
  expect(status).toBe(1);
  expect(json).toMatchObject({
    total_instances: 5,
    resolved_ids: [double],
    unresolved_ids: ["wrong"],
    empty_patch_ids: [half],
    error_ids: ["drifted", "misfit", "stranger"],
    infra_failure_ids: ["drifted", "stranger"],
  });
});

it("does not blame a patch for a machine on which the task's own fix fails", async () => {
  const [{ dir }, root, needed] = [history(), tempFolder(), fileWith("here")];
  commit(dir, { "tests/needs.sh": `[ -f ${needed} ]\n` });
  commit(dir, { "tests/one.sh": "[ -f one ]\n", one: "1\n" });
  const { made } = await mineTasks({ root, dir, range: "HEAD^..", command: COMMAND });
  rmSync(needed);
  expect(await gradePredictions({ root, predictions: "gold" })).toMatchObject({
    unresolved_ids: [],
    infra_failure_ids: made,
  });
});

it("exports Harbor folders whose own scripts reward the solution and nothing else", async () => {
  const { root, dir, double, half } = await minedCorpus();
  const out = tempFolder();
  expect(counterfoil(["task", "export", "--root", root, "--format", "harbor", "--out", out]).status).toBe(0);
  for (const gone of [root, dir, join(out, [double, half].sort()[0] === double ? half : double)])
    rmSync(gone, { recursive: true });
  const task = join(out, [double, half].sort()[0]);
  expect(parse(readFileSync(join(task, "task.toml"), "utf8")).environment.workdir).toBe("/app");
  const [cwd, logs] = [join(task, "environment/project"), tempFolder()];
  const reward = (script) => {
    spawnSync("sh", ["-c", `${script}; ../../tests/test.sh`], { cwd, env: { ...process.env, VERIFIER_LOGS: logs } });
    return existsSync(join(logs, "reward.txt")) ? readFileSync(join(logs, "reward.txt"), "utf8") : undefined;
  };
  expect(reward("echo true | tee tests/five.sh > tests/half.sh")).toBe("0\n");
  expect(reward("../../solution/solve.sh")).toBe("1\n");
  expect(reward("rm -r ../../tests/corpus/bases")).toBeUndefined();
});
