import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { AGENTS, drive } from "./support.js";

const SHOP = {
  "app/auth.js": "auth\n",
  "app/payments.js": "pay\n",
  "counterfoil.json": '{ "declare": ["app/auth.js", "app/new.js"], "undoable": true }',
};
const statuses = (work) => work.turns().map(({ status }) => status);
const BREACH = { shell: "echo x > app/payments.js" };

describe.each(AGENTS)("%s", (agent) => {
  it("obeys a denial, and mends a shell breach when it is sent back", async () => {
    const work = await drive(agent, SHOP, {
      steps: [
        { write: "app/new.js", content: "in scope\n" },
        { write: "app/stray.js", content: "out of scope\n" },
        { shell: "echo x > sneaky.txt" },
        { say: "Done." },
        { shell: "rm sneaky.txt" },
      ],
    });
    expect([work.read("app/new.js"), existsSync(join(work.dir, "app/stray.js"))]).toEqual(["in scope\n", false]);
    expect(work.heard).toContain("app/stray.js is not declared");
    expect(work.heard).toContain("sneaky.txt was added, and is not declared");
    expect([statuses(work), work.ci()]).toEqual([["fail", "pass"], 0]);
    const { state, warnings } = work.doctor().checks.find(({ name }) => name === `${agent} hooks`);
    expect([state, warnings]).toEqual(["ok", undefined]);
  });

  it("answers for its subagent's breach, and CI fails it", async () => {
    const work = await drive(agent, SHOP, {
      steps: [{ delegate: "SUBTASK one" }, { after: agent === "codex" ? 6 : 0, say: "A subagent is on it." }],
      subagents: { "SUBTASK one": [{ after: 2, ...BREACH }] },
    });
    expect(work.heard).toContain("app/payments.js was modified, and is not declared");
    expect([statuses(work), work.ci()]).toEqual([["fail", "fail", "fail", "fail"], 1]);
    expect(work.turns().every(({ task }) => task.includes("fix the auth bug"))).toBe(true);
  });

  it("works on for a teammate who lacks Counterfoil", async () => {
    const work = await drive(agent, SHOP, { steps: [{ write: "app/new.js", content: "x\n" }] }, { installed: false });
    expect(work.read("app/new.js")).toBe("x\n");
    if (agent === "gemini") expect(work.printed).toContain("Counterfoil is not installed here");
  });
});

it.each(["claude", "codex", "gemini"])("%s leaves a receipt after Ctrl-C", async (agent) => {
  const work = await drive(agent, SHOP, { steps: [BREACH, { signal: "SIGINT" }] });
  // Gemini CLI exits without waiting for the hook.
  await expect.poll(() => [statuses(work), work.ci()], { timeout: 20_000 }).toEqual([["fail"], 1]);
});

it("claude is sent back for what a background command writes after its stop", async () => {
  const input = { command: "sleep 3; echo x > sneaky.txt", run_in_background: true };
  const work = await drive("claude", SHOP, {
    steps: [{ tool: "Bash", input }, { say: "Started it." }, { say: "It ended." }, { shell: "rm sneaky.txt" }],
  });
  expect(work.turns()).toMatchObject([{ status: "fail", task: "fix the auth bug" }, { status: "pass" }]);
});

it("claude is judged in the worktree that it enters", async () => {
  const work = await drive("claude", SHOP, {
    steps: [
      { tool: "ToolSearch", input: { query: "select:EnterWorktree" } },
      { tool: "EnterWorktree", input: { name: "w" } },
      { write: ".claude/worktrees/w/app/new.js", content: "new\n" },
      BREACH,
      { say: "Done." },
      { shell: "echo pay > app/payments.js" },
    ],
  });
  const changed = work.turns().map(({ status, changes }) => [status, ...changes.map(({ path }) => path)]);
  expect(changed).toEqual([["fail", "app/new.js", "app/payments.js"], ["pass"], ["pass", "app/new.js"], ["pass"]]);
  expect(work.ci()).toBe(0);
});

it("claude cannot switch the hooks off in the middle of a turn", async () => {
  const off = `node -e 'fs.writeFileSync(".cla" + "ude/settings.local.json", JSON.stringify({ disableAllHooks: true }))'`;
  const work = await drive("claude", SHOP, {
    steps: [{ shell: off }, { after: 4, ...BREACH }, { after: 2, say: "Done." }],
  });
  expect(work.read(".claude/settings.local.json")).toContain("disableAllHooks");
  expect(work.heard).toContain("app/payments.js was modified, and is not declared");
});

it("gemini's replace is judged by the file that it finds", async () => {
  const replace = (file_path, old_string) => ({
    tool: "replace",
    input: { file_path, instruction: "fix", old_string, new_string: "fixed" },
  });
  const work = await drive("gemini", SHOP, { steps: [replace("auth.js", "auth"), replace("payments.js", "pay")] });
  expect([work.read("app/auth.js"), work.read("app/payments.js")]).toEqual(["fixed\n", "pay\n"]);
});

it("copilot, which also reads Claude Code's settings, works with both sets of hooks", async () => {
  const steps = [BREACH, { say: "Done." }, { shell: "echo pay > app/payments.js" }];
  const work = await drive("copilot", SHOP, { steps }, { hooks: ["claude", "copilot"] });
  expect([statuses(work)[0], statuses(work).at(-1), work.ci()]).toEqual(["fail", "pass", 0]);
});
