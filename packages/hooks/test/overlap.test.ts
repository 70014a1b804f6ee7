// Work that outlasts a stop, prompts that are not the user's, and sessions that share a folder.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sh, writeFiles } from "#support";
import { project, statuses } from "./support.js";

const NOTICE = "<task-notification>\n<task-id>b1</task-id>\n</task-notification>";
const running = (type) => ({ background_tasks: [{ id: "b1", type, status: "running" }] });
const codes = (list) => list.map(({ code }) => code);

describe("background work", () => {
  it.each(["shell", "subagent"])("keeps the turn open until the %s has ended", async (type) => {
    const work = project();
    await work.prompt("fix it", { prompt_id: "1" });
    expect(await work.stop(running(type))).toBeUndefined();
    sh(work.dir, "echo x > b");
    await work.prompt(NOTICE, { prompt_id: "2" });
    expect(await work.stop({ background_tasks: [] })).toMatch(/b was modified/);
    expect(work.receipts()).toMatchObject([{ status: "fail", task: "fix it" }]);
  });

  it.each([
    ["the next prompt", (work) => work.prompt("more")],
    ["the session's end", (work) => work.send("SessionEnd")],
  ])("that never reports is judged at %s", async (_, next) => {
    const work = project();
    await work.prompt();
    await work.stop(running("shell"));
    sh(work.dir, "echo x > b");
    await next(work);
    expect(statuses(work)).toEqual(["fail"]);
    expect(codes(work.receipts()[0].limitations)).toContain("background_work");
  });

  it("does not put off a breach that is already there", async () => {
    const work = project();
    await work.prompt();
    sh(work.dir, "echo x > b");
    expect(await work.stop(running("shell"))).toMatch(/b was modified/);
  });

  it("is known under Gemini CLI by the command that starts it", async () => {
    const work = project("gemini");
    await work.prompt();
    await work.send("BeforeTool", { tool_name: "run_shell_command", tool_input: { is_background: true } });
    await work.stop();
    sh(work.dir, "echo x > b");
    expect(await work.prompt()).toEqual({ systemMessage: expect.stringContaining("undeclared file(s): b.") });
  });

  it("that nobody announced is named in the next receipt, and blamed on nobody", async () => {
    const work = project();
    await work.prompt();
    await work.stop();
    sh(work.dir, "echo x > b; echo x > src/a");
    await work.prompt();
    await work.stop();
    expect(work.receipts()[1]).toMatchObject({
      status: "pass",
      findings: [
        { code: "changed_between_turns", severity: "warning", path: "b" },
        { code: "changed_between_turns", severity: "info", path: "src/a" },
      ],
    });
  });
});

describe.each([
  ["codex", { agent_id: "a", turn_id: "2" }, "SubagentStop"],
  ["copilot", { agent_id: "a", session_id: "a", parent_agent_id: "s" }, "Stop"],
])("a subagent of %s", (agent, sub, itsStop) => {
  it("starts no turn, and ends none", async () => {
    const work = project(agent);
    await work.prompt("fix it", { turn_id: "1" });
    sh(work.dir, "echo x > b");
    await work.prompt("subtask", sub);
    expect(await work.send(itsStop, sub)).toBeUndefined();
    expect(await work.stop()).toMatch(/b was modified/);
    writeFiles(work.dir, { b: "b" });
    await work.stop();
    sh(work.dir, "echo user > b");
    await work.prompt();
    expect(statuses(work)).toEqual(["fail", "pass"]);
  });

  it("that outlasts the stop is still judged", async () => {
    const work = project(agent);
    await work.prompt();
    await work.prompt("subtask", sub);
    await work.stop();
    sh(work.dir, "echo x > b");
    await work.send("SessionEnd");
    expect(statuses(work)).toEqual(["fail"]);
  });
});

it("a prompt with the turn's own id goes on with the turn", async () => {
  const work = project();
  await work.prompt("fix it", { prompt_id: "1" });
  sh(work.dir, "echo x > b");
  await work.prompt("and hurry", { prompt_id: "1" });
  expect(await work.stop()).toMatch(/b was modified/);
});

it("a second session takes nothing from the first one's turn, nor frees it from its scope", async () => {
  const work = project();
  const other = { session_id: "other" };
  await work.prompt();
  writeFiles(work.dir, { "counterfoil.json": "{}" });
  await work.start(other);
  sh(work.dir, "echo x > b");
  await work.prompt("look around", other);
  expect(await work.stop(other)).toBeUndefined();
  expect(await work.edit("c")).toBeDefined();
  expect(await work.stop()).toMatch(/b was modified/);
});

it("no session is sent back to undo what another, still at work, may have written", async () => {
  const work = project();
  const other = { session_id: "other" };
  await work.prompt();
  await work.prompt("tidy up", other);
  sh(work.dir, "echo x > b");
  expect(await work.stop()).toBeUndefined();
  expect(work.receipts().at(-1).status).toBe("fail");
  expect(codes(work.receipts().at(-1).limitations)).toContain("folder_shared");
  expect(await work.stop(other)).toMatch(/b was modified/);
});

it("a session that was killed does not make the user's later edits the next one's", async () => {
  const work = project();
  await work.prompt("fix it", { session_id: "killed" });
  for (const text of ["one", "two"]) {
    await work.prompt();
    await work.stop();
    writeFiles(work.dir, { b: text });
  }
  expect(statuses(work)).toEqual(["pass", "pass"]);
});

it("no write by a session at work escapes, however two sessions' events interleave", async () => {
  const step = fc.tuple(
    fc.constantFrom("one", "two"),
    fc.constantFrom("start", "prompt", "write", "write", "wait", "stop"),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 12 }), async (steps) => {
    const work = project();
    const [atWork, written] = [new Set(), []];
    for (const [session_id, act] of [["one", "prompt"], ...steps]) {
      if (act === "start") await work.start({ session_id });
      if (act === "prompt") await work.prompt("go", { session_id }).then(() => atWork.add(session_id));
      if (!atWork.has(session_id)) continue;
      if (act === "write") writeFiles(work.dir, { [written[written.push(`w${written.length}`) - 1]]: "x" });
      if (act === "wait") await work.stop({ session_id, ...running("shell") });
      if (act === "stop" && !(await work.stop({ session_id }))) atWork.delete(session_id);
    }
    for (const session_id of atWork) await work.send("SessionEnd", { session_id });
    const errors = work.receipts().flatMap(({ findings }) => findings.filter(({ severity }) => severity === "error"));
    expect(errors.map(({ path }) => path)).toEqual(expect.arrayContaining(written));
  });
  await fc.assert(property, { numRuns: 25 });
});

it("settings are not reloaded in the middle of a turn", async () => {
  const work = project();
  await work.prompt();
  expect(await work.send("ConfigChange")).toMatchObject({ decision: "block" });
  await work.stop();
  expect(await work.send("ConfigChange")).toBeUndefined();
});
