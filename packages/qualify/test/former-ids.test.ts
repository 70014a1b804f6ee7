// A stored task lists the ids that its command gave when the task was made.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { commit, counterfoil, tempFolder, tempRepo } from "#support";
import { installRunners } from "../../runners/test/support.js";

const newTask = (dir, root, ...command) =>
  counterfoil([
    "task",
    "new",
    "--json",
    "--from-commit",
    "HEAD",
    "--dir",
    dir,
    "--root",
    root,
    "--id",
    "fix",
    "--",
    ...command,
  ]);

it("qualifies a task that lists tape's single assertions", () => {
  const test = `require("tape")("doubles", (t) => { for (const n of [2, 3]) t.equal(require("../lib.js")(n), 2 * n); t.end(); });`;
  const dir = tempRepo({ "lib.js": "module.exports = (n) => n * n;", "test/a.js": test });
  commit(dir, { "lib.js": "module.exports = (n) => n + n;" });
  const root = tempFolder();
  const { task, path } = newTask(installRunners(dir), root, "node", "test/a.js").json;
  expect(task.fail_to_pass).toEqual(["test/a.js::doubles"]);

  const lists = { fail_to_pass: ["should be strictly equal #2"], pass_to_pass: ["should be strictly equal"] };
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...lists }));
  const { status, stdout } = counterfoil(["qualify", "--root", root, "--task", "fix", "--receipts", tempFolder()]);
  expect(status, stdout).toBe(0);
  const grade = (input) =>
    counterfoil(["task", "grade", "--root", root, "--task", "fix", "--patch", "-", "--json"], { input }).json;
  expect(grade("")).toMatchObject({ resolved: false, results: [{ id: "test/a.js::doubles", status: "fail" }] });
});

it("grades a task that lists the lines of Mocha's TAP", () => {
  const test = `describe("lib", () => { for (const n of [2, 3]) it("doubles", () => require("assert").equal(require("../lib.js")(n), 2 * n)); });`;
  const dir = tempRepo({ "lib.js": "module.exports = (n) => n * n;", "test/a.js": test });
  commit(dir, { "lib.js": "module.exports = (n) => n + n;" });
  const root = tempFolder();
  const { task, path } = newTask(installRunners(dir), root, "node_modules/.bin/mocha", "-R", "tap").json;
  writeFileSync(path, JSON.stringify({ ...task, fail_to_pass: ["lib doubles #2"], pass_to_pass: ["lib doubles"] }));
  const { json } = counterfoil([
    "task",
    "grade",
    "--root",
    root,
    "--task",
    "fix",
    "--patch",
    path.replace("task.json", "fix.patch"),
    "--json",
  ]);
  expect(json).toMatchObject({ resolved: true, results: [{ id: task.fail_to_pass[0] }] });
});

it('takes a source file that holds the words "not ok" for the fix', () => {
  const app = (comparison) => ({ "app.sh": `[ "$1" ${comparison} 1 ] && echo fine || echo "value is not ok"` });
  const judge = 'echo 1..1; [ "$(sh $1 1)" = fine ] && echo "ok 1 one" || echo "not ok 1 one"';
  const dir = tempRepo({ ...app("-gt"), "test/run.sh": judge });
  commit(dir, app("-ge"));
  expect(newTask(dir, tempFolder(), "sh", "test/run.sh", "app.sh").json.task.fail_to_pass).toEqual(["one"]);
});
