import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { gradePatch, qualifyTask } from "@counterfoil/qualify";
import { validateDocument } from "@counterfoil/receipts";
import { expect, it } from "vitest";
import { isRunning, lacks, tempFolder } from "#support";
import { driverOf, limitTask, writeDriverCorpus } from "../../../scripts/lib/driver-corpus.mjs";

const { checks } = limitTask(false);
const after = (code) => ({ driver: driverOf(`${checks}\n${code}`) });

async function qualify(task, options = {}) {
  const root = writeDriverCorpus(tempFolder(), { t: task });
  const result = await qualifyTask({ root, task: "t", receipts: tempFolder(), jobs: 4, ...options });
  const recorded = readFileSync(result.recorded, "utf8");
  for (const text of [recorded, JSON.stringify(result.receipt)]) expect(validateDocument(text).findings).toEqual([]);
  return { ...result, root, ours: JSON.parse(recorded) };
}

it.each([
  ["a baseline that passes", after('results[0].status = "pass";'), "wrong_failure", "pass", "keeps-zero passed"],
  ["a fix that fails", after('results[0].status = "fail";'), "intended_failure", "check_failure", "keeps-zero"],
  ["a regression", after('results[1].status = "fail";'), "wrong_failure", "regression", "has-default"],
  ["a check in error", after('results[1].status = "error";'), "check_error", "check_error", "has-default"],
  ["a missing check", after("results.pop();"), "incomplete_checks", "incomplete_checks", "has-default"],
  ["an extra check", after('results.push(check("more", true));'), "incomplete_checks", "incomplete_checks", "more"],
  ["a repeated check", after("results.push(results[0]);"), "check_error", "check_error", "twice"],
  ["other output", after('console.log("hello");'), "check_error", "check_error", "no check result"],
  ["a crash", after('throw new Error("boom");'), "check_error", "check_error", "Error: boom"],
  ["a flood", after('console.error("x ".repeat(140_000));'), "check_error", "check_error", "262144"],
  [
    "a death by TERM",
    after("process.kill(process.pid); await new Promise((end) => setTimeout(end, 9000));"),
    "timeout",
    "timeout",
    "SIGTERM",
  ],
  ["a flaky check", after('if (attempt === "2") results[0].status = "pass";'), "flaky", "pass", "keeps-zero is flaky"],
  ["a message that varies", after("results[1].message = attempt;"), "flaky", "flaky", "message of has-default"],
  [
    "a file in a folder's place",
    { files: { ...limitTask(false).files, "limit.mjs/x": "x" } },
    "setup_failure",
    "setup_failure",
    "workspace",
  ],
  [
    "a fix to other bytes",
    { edit: { knownGood: ({ files }) => Object.assign(files[0], { before_sha256: "0".repeat(64) }) } },
    "intended_failure",
    "patch_failure",
    "limit.mjs",
  ],
])("refuses %s", async (_, task, baseline, knownGood, cause) => {
  const { receipt, detail } = await qualify(task);
  expect(receipt).toMatchObject({
    qualified: false,
    baseline: { status: baseline },
    known_good: { status: knownGood },
  });
  expect(detail).toContain(cause);
});

it("hashes a result in canonical form, and keeps it redacted in our own receipt", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const { receipt, ours } = await qualify(
    after(`results = [{ status: "pass", message: "${token}", id: "has-default" }, results[0]];`),
  );
  const results = `[{"id":"has-default","message":"${token}","status":"pass"},{"id":"keeps-zero","status":"fail"}]`;
  const canonical = `{"acceptance_contract_sha256":"${receipt.acceptance_contract_sha256}","results":${results},"schema_version":"codevetter.agent-task-check-result.v1","task_id":"t"}`;
  expect(receipt.qualified).toBe(true);
  expect(receipt.baseline.attempts[1].result_sha256).toBe(sha256Hex(canonical));
  expect(ours.baseline.attempts[0].results[1]).toEqual({ id: "keeps-zero", status: "fail" });
  expect(JSON.stringify(ours)).not.toContain(token);
});

it("runs TypeScript, and shows a driver only PATH and the task's own bytes", async () => {
  const typed = limitTask(
    true,
    'import { type Size, Unit } from "./lib/unit.ts";\nexport const unit: Size = Unit.Page;\n',
  );
  const files = { ...typed.files, "lib/unit.ts": "export type Size = number;\nexport enum Unit { Page = 3 }\n" };
  const body = `${typed.checks}
    const fs = await import("node:fs");
    const seen = [fs.readdirSync(workspace).sort(), fs.readFileSync(join(workspace, "lib/unit.ts"), "utf8"), Object.keys(process.env)];
    fs.writeFileSync(join(workspace, "own.ts"), "export const own: number = 4;");
    results[1].message = JSON.stringify([...seen, (await load("limit.ts")).unit, (await load("own.ts")).own]);`;
  const { qualified, ours } = await qualify({ ...typed, files, driver: driverOf(body) });
  expect(qualified).toBe(true);
  expect(JSON.parse(ours.baseline.attempts[0].results[1].message)).toEqual([
    ["TASK.md", "lib", "limit.ts"],
    files["lib/unit.ts"],
    ["PATH"],
    3,
    4,
  ]);
});

it("serves TypeScript to a driver's forks, as CommonJS, and beside the driver's own hooks", async () => {
  const typed = limitTask(true);
  const files = {
    ...typed.files,
    "child.ts": "const code: number = 7; process.exit(code);",
    "old.cts": "const n: number = 8; module.exports = { n };",
  };
  const body = `const child = (await import("node:child_process")).fork(join(workspace, "child.ts"));
    const seen = [await new Promise((end) => child.on("exit", end)), (await load("old.cts")).default.n];
    (await import("node:module")).register("data:text/javascript,");
    ${typed.checks}
    results[1].message = seen.join();`;
  const { detail, ours } = await qualify({ ...typed, files, driver: driverOf(body) });
  expect(detail).toContain("passes with it");
  expect(ours.known_good.attempts[0].results[1].message).toBe("7,8");
});

it("times out a driver that ignores TERM and then answers", async () => {
  const late = after(
    'await new Promise((end) => { process.on("SIGTERM", end); setTimeout(end, 9000).unref(); setInterval(() => {}, 99); });',
  );
  expect((await qualify({ ...late, timeout: 700 })).receipt.baseline.attempts[0]).toEqual({
    attempt: 1,
    outcome: "timeout",
    result_sha256: null,
  });
});

it("leaves no daemon and no read-only folder", async () => {
  const [log, seconds] = [tempFolder(), `60.${process.pid}`];
  const { qualified } = await qualify(
    after(`const [fs, { spawn }] = await Promise.all([import("node:fs"), import("node:child_process")]);
      spawn("sleep", ["${seconds}"], { detached: true, stdio: "ignore" }).unref();
      fs.writeFileSync("${log}/" + Math.random(), workspace);
      fs.mkdirSync(join(workspace, "locked/inner"), { recursive: true });
      fs.chmodSync(join(workspace, "locked"), 0);`),
    { allowWrite: [log] },
  );
  expect(qualified).toBe(true);
  expect(readdirSync(log).map((name) => existsSync(readFileSync(join(log, name), "utf8")))).toEqual(
    Array(4).fill(false),
  );
  expect(isRunning(`sleep ${seconds}`)).toBe(false);
});

it.skipIf(lacks("bwrap", "--dev-bind", "/", "/", "true"))(
  "confines a driver, and says so in our receipt alone",
  async () => {
    const typed = limitTask(true);
    const driver = driverOf(
      `${typed.checks}\nawait (await import("node:fs/promises")).writeFile("escaped", "").catch(() => {});`,
    );
    const { receipt, ours, root } = await qualify({ ...typed, driver }, { confine: true });
    expect(existsSync(join(root, "tasks/t/escaped"))).toBe(false);
    expect(receipt).toMatchObject({
      qualified: true,
      limitations: [expect.stringContaining("without an operating-system sandbox")],
    });
    expect(ours.limitations.map(({ code }) => code).filter((code) => /confine|network/.test(code))).toEqual([
      "confinement_partial",
      "network_open",
    ]);
  },
);

it("grades a patch with the driver", async () => {
  const root = writeDriverCorpus(tempFolder(), { t: limitTask(true) });
  const old = limitTask(true).files["limit.ts"];
  const grade = async (from, to) =>
    (await gradePatch({ root, task: "t", patch: `--- a/limit.ts\n+++ b/limit.ts\n@@ -1 +1 @@\n-${from}+${to}` }))
      .outcome;
  expect(await grade(old, old.replace("asked || 20", "(asked === undefined ? 20 : asked)"))).toBe("pass");
  expect(await grade(old, old.replace("asked || 20", "0"))).toBe("regression");
  expect(await grade("other\n", old)).toBe("patch_failure");
});
