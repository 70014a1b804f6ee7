import type { Finding } from "@counterfoil/core";
import type { ReceiptEvidence } from "@counterfoil/receipts/internal";
import { commandLine, declaredText, defineView, factsOf } from "./kind-view.js";

const titleOf = ({ receipt }: ReceiptEvidence) => receipt.task || commandLine(receipt.command);

export const receiptEvidenceView = defineView<ReceiptEvidence>({
  kind: "receipt-evidence.v1",
  task: titleOf,
  view(document) {
    const { receipt, written_at } = document;
    const { added, modified, removed, mode_changed = [], renamed = [] } = receipt.changes;
    const rows = (kind: string, paths: string[]) => paths.map((path) => ({ path, kind }));
    return {
      title: titleOf(document),
      status: receipt.status,
      detail: receipt.detail,
      time: new Date(written_at * 1000).toJSON() ?? undefined,
      seconds: receipt.seconds,
      facts: factsOf({
        Command: commandLine(receipt.command),
        Ended: receipt.exit_code === null ? undefined : `exit code ${receipt.exit_code}`,
        Declared: declaredText(receipt.declared_paths),
        Folder: receipt.watch_dir,
      }),
      findings: findingsOf(receipt),
      limitations: [
        {
          code: "other_tool",
          message: "Written by receipt-evidence, which keeps no file digests and does not see every kind of change.",
        },
      ],
      changes: [
        ...rows("added", added),
        ...rows("modified", modified),
        ...rows("removed", removed),
        ...rows("mode changed", mode_changed),
        ...renamed.map(({ from, to }) => ({ path: to, kind: "renamed", from })),
      ],
      outputs: (["stdout", "stderr"] as const).map((name) => ({ name, text: receipt[name] })),
    };
  },
});

function findingsOf({ unexpected, exit_code }: ReceiptEvidence["receipt"]): Finding[] {
  const breaches = unexpected.map((path): Finding => {
    return { code: "undeclared_change", severity: "error", path, message: `${path} changed, and is not declared` };
  });
  const failure: Finding = {
    code: "command_failed",
    severity: "warning",
    message: `the command exited with ${exit_code}`,
  };
  return exit_code ? [...breaches, failure] : breaches;
}
