import { mkdirSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applying, couldNot, type Finding, removeFolder, sha256Hex } from "@counterfoil/core";
import type { OpenTask } from "@counterfoil/qualify";
import { type AttemptReceipt, attemptStatus } from "@counterfoil/receipts";
import { judgeFolder } from "./judge.js";
import { type AgentCommand, launchAgent } from "./launch.js";

/** One attempt, in a new folder under `scratch`. Keeps its patch under `out`, and returns its receipt's body. */
export async function attemptOnce(
  agent: AgentCommand,
  task: OpenTask,
  attempt: number,
  { scratch, out }: { scratch: string; out: string },
) {
  const started_at = new Date().toISOString();
  const folder = mkdtempSync(join(scratch, "work-"));
  try {
    await task.checkout(folder);
    const ran = await launchAgent(agent, task, attempt, folder);
    const { patch, verdict } = await judgeFolder(task, folder, agent.redactor);
    const evidence = { ...verdict, patch: keepPatch(out, patch) };
    const late: Finding = {
      code: "agent_timed_out",
      severity: "info",
      message: `the agent was stopped after ${agent.timeout} seconds`,
    };
    return {
      schema_version: "counterfoil.attempt.v1",
      status: attemptStatus(evidence),
      ...{ task_id: task.id, inputs: task.inputs, task_qualified: task.qualified(), attempt },
      ...{ started_at, ended_at: new Date().toISOString(), agent: ran },
      ...evidence,
      findings: [...verdict.findings, ...(ran.timed_out ? [late] : [])],
      limitations: [
        ...applying([
          [
            !agent.confine,
            "agent_unconfined",
            "The agent was not confined, so it could have read the fix and the hidden tests.",
          ],
          [agent.confine?.network === true, "agent_online", "The agent could have fetched a published fix."],
        ]),
        ...verdict.limitations,
      ],
    } satisfies Omit<AttemptReceipt, "sha256">;
  } finally {
    removeFolder(folder);
  }
}

function keepPatch(out: string, patch: Buffer): AttemptReceipt["patch"] {
  const sha256 = sha256Hex(patch);
  const file = join(out, "patches", `${sha256}.patch`);
  try {
    if (patch.length > 0) {
      mkdirSync(join(out, "patches"), { recursive: true });
      writeFileSync(`${file}.${process.pid}`, patch);
      renameSync(`${file}.${process.pid}`, file);
    }
  } catch (error) {
    throw couldNot(`write ${file}`, error);
  }
  return { sha256, bytes: patch.length };
}
