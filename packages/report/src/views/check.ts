import { findingCodes } from "@counterfoil/check";
import { type CheckReceipt, needsReview, type ProposalReceipt } from "@counterfoil/receipts";
import type { ShownFinding, Table, Tone, View } from "../model.js";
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

/** Makes a remedy ready to paste, if all of its findings are in one file whose name needs no quoting. */
function withPath(remedy: string, [path = "", ...others]: Iterable<string | undefined> = []): string {
  return others.length === 0 && /^[\w./-]+$/.test(path) ? remedy.replace(/:(PATTERN|PATH)\.$/, `:${path}`) : remedy;
}

/** The findings, each with its remedy. */
export function shownFindings({ findings }: Tried): ShownFinding[] {
  const codes = findingCodes();
  const namesFailure = findings.some(
    ({ code, severity }) => severity === "error" && /^test_(broken|still_failing)$/.test(code),
  );
  const paths = new Map<string, Set<string | undefined>>();
  for (const { code, path } of findings) paths.set(code, (paths.get(code) ?? new Set()).add(path));
  return findings
    .filter(({ code }) => code !== "tests_failed" || !namesFailure)
    .map(({ code, severity, message, path, line }) => {
      const known = Object.hasOwn(codes, code) ? codes[code] : undefined;
      const remedy = severity === "info" ? undefined : known && withPath(known.remedy, paths.get(code));
      // The line of any other finding is one in the envelope or the proposal, and not in the file that `path` names.
      return { code, severity, message, path, ...(known && line && { line }), ...(remedy && { remedy }) };
    });
}

function trialView(receipt: Tried): Omit<View, "title"> {
  const head = receipt.runs.find(({ roles }) => roles.includes("head"));
  return {
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
    findings: shownFindings(receipt),
    breaches: receipt.findings.flatMap(({ code, severity, path }) =>
      severity === "error" && path && isAboutScope(code) ? path : [],
    ),
    ...(receipt.status !== "fail" && receipt.findings.some(needsReview) && { review: true }),
    limitations: receipt.limitations,
    changes: receipt.changes.map(({ path, kind }) => ({ path, kind: spaced(kind) })),
    ...(receipt.extensions?.diff && { diff: receipt.extensions.diff }),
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
