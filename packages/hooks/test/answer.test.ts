import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beginWork, endWork } from "@counterfoil/run";
import { describe, expect, it } from "vitest";
import { sh, tempFolder, writeFiles } from "#support";
import { answerHook } from "../src/index.js";
import { AGENTS, project, statuses } from "./support.js";

describe.each(Object.keys(AGENTS))("%s", (agent) => {
  it("denies an edit out of scope, and says nothing to one inside", async () => {
    const work = project(agent);
    await work.prompt();
    expect(AGENTS[agent].denial(await work.edit("b"))).toMatch(/b is not declared.*may change: src/);
    expect(await work.edit("src/new")).toBeUndefined();
  });

  it("finds a shell write on disk, sends the agent back three times, then lets go with a failure", async () => {
    const work = project(agent);
    await work.start();
    await work.prompt();
    sh(work.dir, "echo x > b");
    for (let round = 0; round < 3; round++) {
      const reason = await work.stop();
      expect(reason).toMatch(/- b was modified/);
      if (agent === "cursor") await work.prompt(reason, { generation_id: `follow-up ${round}` });
    }
    expect([await work.stop(), await work.stop()]).toEqual([undefined, undefined]);
    expect(statuses(work)).toEqual(["fail", "fail", "fail", "fail"]);
    expect(work.receipts()[3]).toMatchObject({ agent, task: "fix it", command: null });
    expect(JSON.stringify(work.receipts())).not.toContain("private@");
  });
});

describe("a turn", () => {
  it("passes once the agent has put a denied file back, which it may do with its edit tool", async () => {
    const work = project("claude", { deny: ["b"] });
    await work.prompt();
    sh(work.dir, "echo x > b");
    expect(await work.stop()).toMatch(/denied/);
    expect(await work.edit("b")).toBeUndefined();
    writeFiles(work.dir, { b: "b" });
    expect(await work.stop()).toBeUndefined();
    expect(statuses(work)).toEqual(["fail", "pass"]);
  });

  it("that removes the earlier receipts says so, also the one that sent it back", async () => {
    const work = project();
    const codes = () => work.receipts().map(({ findings }) => findings.map(({ code }) => code));
    await work.prompt();
    sh(work.dir, "touch stray");
    await work.stop();
    sh(work.dir, "rm -r stray receipts");
    await work.stop();
    await work.prompt();
    await work.stop();
    expect(codes()).toEqual([["ledger_cut"], []]);
    await beginWork({ dir: work.dir, out: join(work.dir, "receipts") });
    sh(work.dir, "rm -r receipts");
    await endWork({ dir: work.dir });
    expect(codes()).toEqual([["ledger_cut"]]);
  });

  it("is not blamed for what the user edits before or between turns", async () => {
    const work = project();
    await work.start();
    for (const text of ["before", "between"]) {
      writeFiles(work.dir, { b: text });
      await work.prompt();
      expect(await work.stop()).toBeUndefined();
    }
    expect(statuses(work)).toEqual(["pass", "pass"]);
  });

  it.each([
    ["the next prompt", (work) => work.prompt()],
    ["a new session", (work) => work.start({ session_id: "other" })],
    ["the session's end", (work) => work.send("SessionEnd")],
  ])("that was interrupted reaches a receipt at %s", async (_, next) => {
    const work = project();
    await work.prompt();
    sh(work.dir, "rm b");
    await next(work);
    expect(work.receipts()).toMatchObject([{ status: "fail", changes: [{ path: "b" }] }]);
    expect(work.receipts()[0].limitations.map(({ code }) => code)).toContain("turn_interrupted");
  });

  it("keeps its baseline through repeated and simultaneous events", async () => {
    const work = project("codex");
    const prompt = () => work.prompt("fix it", { turn_id: "1" });
    await Promise.all([work.start(), work.start(), prompt(), prompt()]);
    sh(work.dir, "rm b");
    await Promise.all([work.start({ source: "compact" }), prompt(), work.edit("src/a")]);
    expect(await Promise.all([work.stop(), work.stop()])).toEqual([expect.any(String), expect.any(String)]);
  });

  it("is judged in the project, wherever the agent's shell has gone, and through links", async () => {
    const work = project();
    await work.prompt();
    symlinkSync("../b", join(work.dir, "src/link"));
    writeFiles(work.dir, { "src/counterfoil.json": "{}" });
    expect(await work.edit("src/link", { cwd: join(work.dir, "src") })).toBeDefined();
    expect(await work.edit("../outside")).toBeUndefined();
  });

  it("only records where there is no scope", async () => {
    const work = project("claude", null);
    await work.prompt();
    expect(await work.edit("b")).toBeUndefined();
    sh(work.dir, "rm b");
    expect(await work.stop()).toBeUndefined();
    expect(statuses(work)).toEqual(["unverified"]);
  });

  it.each([[["XDG_STATE_HOME"]], [["XDG_STATE_HOME", "XDG_CACHE_HOME"]]])("fails when %j is lost", async (lost) => {
    const work = project();
    await work.prompt();
    for (const name of lost) rmSync(process.env[name], { recursive: true });
    await work.edit("src/a");
    expect(await work.stop()).toBeUndefined();
    expect(work.receipts()).toMatchObject([{ status: "fail", findings: [{ code: "baseline_lost" }] }]);
  });
});

describe("the scope", () => {
  it("is not widened by the agent's edit to counterfoil.json, but is by the user's between turns", async () => {
    const work = project();
    await work.prompt();
    writeFiles(work.dir, { "counterfoil.json": '{"declare": ["**"]}' });
    expect(await work.edit("b")).toBeDefined();
    await work.stop({ status: "aborted" });
    await work.prompt();
    expect(await work.edit("b")).toBeDefined();
    await work.stop();
    writeFiles(work.dir, { "counterfoil.json": '{"declare": ["b"]}' });
    await work.prompt();
    expect(await work.edit("b")).toBeUndefined();
  });

  it("is the open begin's, and holds to the turn's end even if that is ended", async () => {
    const work = project();
    await work.start();
    await beginWork({ dir: work.dir, task: "only b", declare: ["b"], out: join(work.dir, "receipts") });
    expect(await work.edit("b")).toBeUndefined();
    await endWork({ dir: work.dir });
    sh(work.dir, "rm src/a");
    expect(await work.stop()).toMatch(/src\/a/);
    expect(work.receipts().at(-1).task).toBe("only b");
  });

  it("is not widened by a begin in the middle of a turn", async () => {
    const work = project();
    await work.prompt();
    await beginWork({ dir: work.dir, declare: ["**"], out: tempFolder() });
    expect(await work.edit("b")).toBeDefined();
  });
});

it.each(["", "{", "[]", "null", '{"hook_event_name": "Other"}', '{"hook_event_name": "constructor"}'])(
  "skips the event %j",
  async (input) => {
    const dir = tempFolder();
    expect(await answerHook("claude", input, { dir })).toEqual({ skipped: expect.any(String) });
    expect(readdirSync(dir)).toEqual([]);
  },
);

it.each(["mkdir", "mkfifo"])("a turn closes, and the scope holds, after %s counterfoil.json", async (make) => {
  const work = project();
  await work.prompt();
  sh(work.dir, `rm counterfoil.json; ${make} counterfoil.json`);
  for (const _ of [1, 2, 3]) expect(await work.stop()).toBeDefined();
  expect(await work.stop()).toBeUndefined();
  await work.prompt();
  expect(await work.edit("b")).toBeDefined();
});

it("tells the user of a breach in a turn that the next prompt cut short", async () => {
  const work = project();
  await work.prompt();
  sh(work.dir, "rm b");
  expect(await work.prompt()).toEqual({ systemMessage: expect.stringContaining("undeclared file(s): b.") });
  sh(work.dir, "rm src/a");
  expect(await work.prompt()).toBeUndefined();
});

it("judges Gemini CLI's replace by the file that a short path finds", async () => {
  const work = project("gemini", { declare: ["src/auth.js"] }, { "src/auth.js": "", "lib/deep/pay.js": "" });
  const replace = (file_path, old_string = "x") =>
    work.send("BeforeTool", { tool_name: "replace", tool_input: { file_path, old_string } });
  await work.prompt();
  expect(await replace("auth.js")).toBeUndefined();
  expect((await replace("deep/pay.js")).reason).toContain("lib/deep/pay.js is not declared");
  expect((await replace("auth.js", "")).reason).toContain(" auth.js is not declared");
});

it.each([
  ["claude", "undo"],
  ["codex", "diff"],
])("advises %s to run %s, which it can", async (agent, command) => {
  const work = project(agent, { declare: [], undoable: true });
  await work.prompt();
  sh(work.dir, "rm b");
  expect((await work.stop()).match(/counterfoil \w+ \S+/g)).toEqual([
    expect.stringContaining(`${command} ${work.dir}/`),
  ]);
});
