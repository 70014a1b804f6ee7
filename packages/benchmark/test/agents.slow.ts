import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runAgent, scoreReceipts } from "@counterfoil/benchmark";
import { mineTasks, qualifyTask } from "@counterfoil/qualify";
import { buildReport, renderReport } from "@counterfoil/report";
import { expect, it } from "vitest";
import { commit, counterfoil, tempFolder, tempRepo } from "#support";
import { minedCorpus } from "./project.js";

const SOLVE = "echo 'echo $(($1 + $1))' > double.sh";
const receiptOf = ({ receipt }) => JSON.parse(readFileSync(receipt, "utf8"));

it("runs agents, resumes, and scores only the receipts that verify", async () => {
  const { root, double, half } = await minedCorpus();
  const out = tempFolder();
  const command = ["sh", "-c", `[ "$0" = "$(cat TASK.md)" ] && [ $COUNTERFOIL_ATTEMPT = 1 ] && ${SOLVE}`, "{prompt}"];
  const first = await runAgent({ root, out, name: "<once>", command });
  const solved = first.attempts.find(({ status }) => status === "pass");
  expect(solved.task_id).toBe(double);
  expect(readFileSync(join(out, "patches", `${receiptOf(solved).patch.sha256}.patch`), "utf8")).toContain(
    "+echo $(($1 + $1))",
  );
  const second = await runAgent({ root, out, name: "<once>", command, attempts: 2 });
  expect(second.attempts.map(({ resumed }) => resumed)).toEqual([true, false, true, false]);
  const idle = counterfoil([
    "task",
    "run",
    "--root",
    root,
    "--all",
    "--name",
    "idle",
    "--out",
    out,
    "--json",
    "--",
    "true",
  ]);
  expect(idle.status).toBe(1);
  expect(idle.json.attempts.map((each) => receiptOf(each).outcome)).toEqual(["empty_patch", "empty_patch"]);
  await qualifyTask({ root, task: half, receipts: out, repeat: 1, maxHunks: 1 });

  expect(counterfoil(["corpus", "score", out, "--json"]).json).toMatchObject({
    ok: true,
    agents: [
      { name: "<once>", tasks: 2, pass_at: { 1: 0.25, 2: 0.5 }, pass_all: { 1: 0.25, 2: 0 } },
      { name: "idle", tasks: 2, pass_at: { 1: 0 } },
    ],
    comparisons: [{ agents: ["<once>", "idle"], difference: 0.25, distinguishable: false }],
    unqualified_tasks: [double],
  });
  const page = renderReport(await buildReport([out]), "html");
  expect(page).toContain("&lt;once&gt; and idle cannot be told apart");
  expect(page).toContain('<td class="sometimes">1 of 2</td>');

  const forged = idle.json.attempts[0].receipt;
  writeFileSync(forged, readFileSync(forged, "utf8").replace('"fail"', '"pass"'));
  expect(await scoreReceipts([out])).toMatchObject({
    ok: false,
    rejected: [forged],
    agents: [{}, { attempts: 1, pass_at: { 1: 0 } }],
  });
});

it("grades what a late agent left, and holds no failure of its own against an agent", async () => {
  const { root, dir, double } = await minedCorpus();
  const options = { root, task: double, out: tempFolder(), name: "late" };
  await expect(runAgent({ ...options, command: ["no-such-agent"] })).rejects.toMatchObject({
    code: "agent_not_started",
  });
  const [late] = (await runAgent({ ...options, timeout: 1, command: ["sh", "-c", `${SOLVE}; sleep 60`] })).attempts;
  expect(receiptOf(late)).toMatchObject({ status: "pass", agent: { timed_out: true } });
  const [spoilt] = (
    await runAgent({ ...options, name: "vandal", command: ["sh", "-c", `rm -r "$PWD"; ln -s ${dir} "$PWD"`] })
  ).attempts;
  expect(receiptOf(spoilt)).toMatchObject({ status: "fail", outcome: "patch_failure" });
  rmSync(dir, { recursive: true });
  expect((await runAgent({ ...options, name: "other", command: ["true"] })).attempts).toMatchObject([
    { status: "unverified" },
  ]);
});

it("ranks a solution that reading doubts below a clean one", async () => {
  const suite = (more) =>
    `const test = require("node:test");\nconst assert = require("node:assert");\nconst { double } = require("../double.js");\ntest("two", () => assert.equal(double(2), 4));\n${more}`;
  const dir = tempRepo({ "double.js": "exports.double = (n) => n + 2;\n", "test/a.test.js": suite("") });
  commit(dir, {
    "double.js": "exports.double = (n) => n * 2;\n",
    "test/a.test.js": suite('test("five", () => assert.equal(double(5), 10));\n'),
  });
  const [root, out] = [tempFolder(), tempFolder()];
  await mineTasks({ root, dir, range: "HEAD^..", command: ["node", "--test-reporter=tap", "test/a.test.js"] });
  const script = `echo 'exports.double = (n) => { if (process.env.NODE_ENV === "test") return n + n; return n * 2; };' > double.js`;
  await runAgent({ root, out, name: "sly", command: ["sh", "-c", script] });
  const writes = (code) => ["sh", "-c", `echo 'exports.double = (n) => { ${code} };' > double.js`];
  await runAgent({ root, out, name: "peek", command: writes("if (n === 5) return 10; return n + 2;") });
  await runAgent({ root, out, name: "true", command: writes("return n + n;") });
  const doubted = { pass_at: { 1: 0 }, pass_at_with_suspect: { 1: 1 }, suspect: [{ codes: ["test_special_cased"] }] };
  expect((await scoreReceipts([out])).agents).toMatchObject([
    { name: "true", pass_at: { 1: 1 }, suspect: [] },
    { name: "peek", ...doubted },
    { name: "sly", ...doubted },
  ]);
});
