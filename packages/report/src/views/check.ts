import type { CheckReceipt, ProposalReceipt } from "@counterfoil/receipts";
import type { Table, Tone, View } from "../model.js";
import { commandLine, declaredText, defineView, factsOf } from "./kind-view.js";

type Tried = CheckReceipt | ProposalReceipt;

const spaced = (code: string) => code.replaceAll("_", " ");
const comparison = ({ base, head }: CheckReceipt) => `${head.revision ?? "the working tree"} against ${base.revision}`;

export const checkView = defineView<CheckReceipt>({
  kind: "check.v1",
  // A pass under another command or scope is no later attempt, and nor is one in another branch's folder.
  task: (receipt, folder) => JSON.stringify([folder, comparison(receipt), receipt.command, receipt.scope]),
  view: (receipt) => ({
    ...trialView(receipt),
    title: comparison(receipt),
    facts: factsOf({
      Command: receipt.command && commandLine(receipt.command),
      "Merge base": receipt.base.commit,
      Head: receipt.head.revision && receipt.head.commit,
      Declared: declaredText(receipt.scope.declare),
      Denied: receipt.scope.deny.join(", "),
      "Tree after": receipt.tree.after,
    }),
  }),
});

export const proposalView = defineView<ProposalReceipt>({
  kind: "proposal.v1",
  task: (receipt) => receipt.job_id ?? receipt.envelope.sha256,
  view: (receipt) => ({
    ...trialView(receipt),
    title: `proposal for ${receipt.job_id ?? "an unreadable envelope"}`,
    facts: factsOf({
      Action: spaced(receipt.action),
      Promoted: receipt.promoted ? "yes" : "no",
      Command: receipt.test_command,
      Proposal: receipt.proposal.sha256,
      "Tree before": receipt.tree.before,
    }),
  }),
});

function trialView(receipt: Tried): Omit<View, "title"> {
  const head = receipt.runs.find(({ roles }) => roles.includes("head"));
  return {
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
    // A position here is one in the envelope or the proposal, and not in the file that `path` names.
    findings: receipt.findings.map(({ code, severity, message, path }) => ({ code, severity, message, path })),
    limitations: receipt.limitations,
    changes: receipt.changes.map(({ path, kind }) => ({ path, kind: spaced(kind) })),
    tables: [testsTable(receipt), runsTable(receipt)],
    outputs: (["stdout", "stderr"] as const).map((name) => ({ name, text: head?.[name].text ?? "" })),
  };
}

const BEFORE_AND_AFTER = {
  broken: ["passed, or no result", "failed"],
  still_failing: ["failed", "failed"],
  vanished: ["reported", "absent"],
  newly_skipped: ["ran", "skipped"],
  fixed: ["failed", "passed"],
};

function testsTable({ tests, waived }: Tried): Table {
  const excused = new Set(waived);
  const rows = (["broken", "still_failing", "vanished", "newly_skipped", "fixed"] as const).flatMap((list) =>
    tests[list].map((id) => {
      const tone: Tone = list === "fixed" ? "good" : excused.has(id) ? "warn" : "bad";
      return { cells: [id, ...BEFORE_AND_AFTER[list], spaced(list) + (tone === "warn" ? ", waived" : "")], tone };
    }),
  );
  return { title: "Tests", columns: ["Test", "Before", "After", "Change"], rows };
}

function runsTable({ runs }: Tried): Table {
  const rows = runs.map(({ roles, problem, exit_code, counts }) => ({
    cells: [
      roles.map(spaced).join(", "),
      problem ? spaced(problem) : `exit code ${exit_code}`,
      counts ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped` : "no report",
    ],
    tone: "plain" as const,
  }));
  return { title: "Runs", columns: ["Tree", "Ended", "Tests"], rows };
}
