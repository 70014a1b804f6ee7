import { findingCodes } from "@counterfoil/check";
import { type CheckReceipt, needsReview, type ProposalReceipt } from "@counterfoil/receipts/internal";
import type { Table, View } from "../model.js";
import { shownFindings } from "./check-findings.js";
import { testLines } from "./check-tests.js";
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
      Mutants: mutantCounts(receipt),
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
      Mutants: mutantCounts(receipt),
      "Tree before": receipt.tree.before,
    }),
  }),
});

function mutantCounts({ extensions }: Tried): string | undefined {
  const counts = extensions?.experiments;
  return counts && `${counts.planned} planned, ${counts.tried} tried, ${counts.caught} caught`;
}

const isAboutScope = (code: string) =>
  /^(undeclared|denied)_change$/.test(code) || !Object.hasOwn(findingCodes(), code);

function trialView(receipt: Tried): Omit<View, "title"> {
  const head = receipt.runs.find(({ roles }) => roles.includes("head"));
  const findings = shownFindings(receipt);
  return {
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
    findings,
    tests: testLines(receipt, findings),
    breaches: receipt.findings.flatMap(({ code, severity, path }) =>
      severity === "error" && path && isAboutScope(code) ? path : [],
    ),
    ...(receipt.status !== "fail" && receipt.findings.some(needsReview) && { review: true }),
    limitations: receipt.limitations,
    changes: receipt.changes.map(({ path, kind }) => ({ path, kind: spaced(kind) })),
    ...(receipt.extensions?.diff && { diff: receipt.extensions.diff }),
    tables: [behaviourTable(receipt), runsTable(receipt)],
    outputs: (["stdout", "stderr"] as const).map((name) => ({ name, text: head?.[name].text ?? "" })),
  };
}

function behaviourTable({ extensions }: Tried): Table {
  const rows = (extensions?.behaviour?.differences ?? []).map(({ input, before, after, tested_by }) => ({
    cells: [input, before, after],
    tone: tested_by ? ("good" as const) : ("warn" as const),
  }));
  return { title: "Changed behaviour", columns: ["Input", "Before", "After"], rows };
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
