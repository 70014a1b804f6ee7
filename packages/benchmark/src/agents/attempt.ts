import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { type Finding, removeFolder } from "@counterfoil/core/internal";
import type { OpenTask } from "@counterfoil/qualify/internal";
import { judgeFolder } from "./judge.js";
import { type AgentCommand, launchAgent } from "./launch.js";
import { attemptBody } from "./receipt.js";
import { readUsage } from "./usage.js";

/** One attempt, in a new folder under `scratch`. Keeps its patch under `out`, and returns its receipt's body. */
export async function attemptOnce(
  agent: AgentCommand,
  task: OpenTask,
  attempt: number,
  { scratch, out }: { scratch: string; out: string },
) {
  const started_at = new Date().toISOString();
  const folder = mkdtempSync(join(scratch, "work-"));
  const open = join(folder, "agent");
  const [top, usageFile] = [join(open, "project"), join(open, "usage.json")];
  try {
    mkdirSync(top, { recursive: true });
    const desk = { ...(await task.checkout(top)), open, usageFile, scratch: join(folder, "sandbox") };
    const { ran, findings, limitations } = await launchAgent(agent, task, attempt, desk);
    const stated = readUsage(usageFile);
    const model = agent.model ?? (stated.model && agent.redactor.text(stated.model));
    const { patch, verdict } = await judgeFolder(task, top, desk.dir, agent.redactor);
    const late: Finding = {
      code: "agent_timed_out",
      severity: "info",
      message: `the agent was stopped after ${agent.timeout} seconds`,
    };
    return await attemptBody(task, out, {
      ...{ attempt, started_at, patch, agent: ran, usage: { ...stated, ...(model && { model }) } },
      verdict: {
        ...verdict,
        findings: [...verdict.findings, ...findings, ...(ran.timed_out ? [late] : [])],
        limitations: [...limitations, ...verdict.limitations],
      },
    });
  } finally {
    removeFolder(folder);
  }
}
