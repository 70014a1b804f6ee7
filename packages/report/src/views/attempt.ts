import { type AttemptReceipt, needsReview } from "@counterfoil/receipts/internal";
import { commandLine, defineView, factsOf } from "./kind-view.js";

export const attemptView = defineView<AttemptReceipt>({
  kind: "attempt.v1",
  task: ({ agent, task_id }) => JSON.stringify([agent.name, task_id]),
  view: ({ agent, task_id, status, detail, patch, results, restored, findings, ...receipt }) => ({
    title: `${agent.name} on ${task_id}`,
    status,
    detail,
    time: receipt.ended_at,
    seconds: agent.seconds,
    facts: factsOf({
      Command: commandLine(agent.command),
      Patch: patch.bytes > 0 ? `patches/${patch.sha256}.patch` : undefined,
      "Undone before grading": restored.join(", "),
      Manifest: receipt.inputs.manifest,
    }),
    findings,
    review: status === "pass" && findings.some(needsReview),
    limitations: receipt.limitations,
    tables: [
      {
        title: "Tests",
        columns: ["Test", "Status"],
        rows: results.map(({ id, status }) => ({ cells: [id, status], tone: status === "pass" ? "good" : "bad" })),
      },
    ],
    outputs: (["stdout", "stderr"] as const).map((name) => ({ name: `agent ${name}`, text: agent[name].text })),
  }),
});
