import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { exportTasks, gradePredictions, importTasks } from "@counterfoil/benchmark";
import { mineTasks } from "@counterfoil/qualify";
import { parquetWriteBuffer } from "hyparquet-writer";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { commit, counterfoil, sh, tempFolder } from "#support";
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
  const { made, skipped } = await importTasks({ file: fileWith(lines(rows)), dir, root: target, command: COMMAND });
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
  for (const key of ["base", "fix", "hidden_tests", "prompt", "fail_to_pass", "pass_to_pass", "runner_files"])
    expect(after[key]).toEqual(before[key]);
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
  const { status, json } = counterfoil(["task", "grade", "--root", root, "--predictions", file, "--json"]);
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
