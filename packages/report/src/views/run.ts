import type { RunReceipt } from "@counterfoil/receipts";
import type { Table } from "../model.js";
import { commandLine, declaredText, defineView, factsOf } from "./kind-view.js";

const spaced = (code: string) => code.replaceAll("_", " ");
const titleOf = ({ task, command, agent }: RunReceipt) => task || (command ? commandLine(command) : (agent ?? ""));

export const runView = defineView<RunReceipt>({
  kind: "run.v1",
  // Stretches of work with neither a task nor a command have nothing in common.
  task: (receipt) => (receipt.task || receipt.command ? titleOf(receipt) : receipt.sha256),
  view: (receipt) => ({
    title: titleOf(receipt),
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: receipt.seconds,
    facts: factsOf({
      Command: receipt.command && commandLine(receipt.command),
      Agent: receipt.agent,
      Ended: ending(receipt),
      Declared: declaredText(receipt.scope.declare),
      Denied: receipt.scope.deny.join(", "),
      Ignored: receipt.scope.ignore.join(", "),
      "Tree after": receipt.tree.after,
    }),
    findings: receipt.findings,
    limitations: receipt.limitations,
    changes: receipt.changes.map(({ path, kind, from }) => ({ path, kind: spaced(kind), from })),
    tables: [notJudged(receipt)],
    outputs: (["stdout", "stderr"] as const).map((name) => ({ name, text: receipt[name]?.text ?? "" })),
  }),
});

function ending({ timed_out, signal, exit_code }: RunReceipt): string | undefined {
  if (timed_out) return "timed out";
  return signal ? `signal ${signal}` : exit_code === null ? undefined : `exit code ${exit_code}`;
}

function notJudged({ noted, unseen }: RunReceipt): Table {
  const rows = [
    ...noted.map(({ path, reason, count }) => [path, `${count} change(s) not judged`, spaced(reason)]),
    ...unseen
      .filter(({ reason }) => reason !== "receipts_folder")
      .map(({ path, reason }) => [path, "not seen", spaced(reason)]),
  ];
  return {
    title: "Left out",
    columns: ["Path", "Treatment", "Reason"],
    rows: rows.map((cells) => ({ cells, tone: "plain" })),
  };
}
