import type { RunReceipt } from "@counterfoil/receipts";
import type { Table, Tone } from "../model.js";
import { commandLine, declaredText, defineView, factsOf } from "./kind-view.js";

const spaced = (code: string) => code.replaceAll("_", " ");
const titleOf = ({ task, command, agent }: RunReceipt) => task || (command ? commandLine(command) : (agent ?? ""));

export const runView = defineView<RunReceipt>({
  kind: "run.v1",
  task: taskOf,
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
      Confined: receipt.settings.no_network ? "writes and network" : receipt.settings.confine ? "writes" : undefined,
      "Tree after": receipt.tree.after,
    }),
    findings: receipt.findings,
    limitations: receipt.limitations,
    changes: receipt.changes.map(({ path, kind, from }) => ({ path, kind: spaced(kind), from })),
    tables: [beyondTheFolder(receipt), notJudged(receipt)],
    outputs: (["stdout", "stderr"] as const).map((name) => ({ name, text: receipt[name]?.text ?? "" })),
  }),
});

function taskOf(receipt: RunReceipt): string {
  // Only a re-check against the same baseline shows that an agent fixed its breach; "continue" names many turns.
  if (receipt.agent) return `${receipt.started_at} ${titleOf(receipt)}`;
  // Stretches of work with neither a task nor a command have nothing in common.
  return receipt.task || receipt.command ? titleOf(receipt) : receipt.sha256;
}

function ending({ timed_out, signal, exit_code }: RunReceipt): string | undefined {
  if (timed_out) return "timed out";
  return signal ? `signal ${signal}` : exit_code === null ? undefined : `exit code ${exit_code}`;
}

function beyondTheFolder({ outside }: RunReceipt): Table {
  const row = (cells: string[], tone: Tone = "plain") => ({ cells, tone });
  const tones: Record<string, Tone> = { breach: "bad", blocked: "warn" };
  const { writes = [], connections = [], programs = [], omitted = 0 } = outside ?? {};
  const rows = [
    ...writes.map(({ path, action, outcome }) => row([path, action, outcome], tones[outcome])),
    ...connections.map(({ address, blocked }) =>
      blocked ? row([address, "connect", "blocked"], "warn") : row([address, "connect", ""]),
    ),
    ...programs.map(({ path }) => row([path, "start", ""])),
    ...(omitted > 0 ? [row([`and at least ${omitted} more`, "", ""])] : []),
  ];
  return { title: "Outside the folder", columns: ["What", "Action", "Outcome"], rows };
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
