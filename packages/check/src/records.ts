// Evidence as a receipt holds it, redacted.

import { stripVTControlCharacters } from "node:util";
import type { FilePatch } from "@counterfoil/patch";
import type { Cause, CheckReceipt } from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import type { TestRun } from "@counterfoil/trial";
import type { ChangeEvidence, Evidence, Runs, TestLists } from "./evidence/evidence.js";
import { noTests } from "./evidence/lists.js";
import type { Masks } from "./masks.js";
import type { Policy } from "./policy.js";
import { shownDiff } from "./reading/shown-diff.js";
import type { ReceiptFinding } from "./rules/rule.js";
import type { Role } from "./settings.js";

type Extensions = NonNullable<CheckReceipt["extensions"]>;

const MAX_OUTPUT = 2000;

const rolesOf = (runs: Runs) => Object.keys(runs) as Role[];

export function testRecords({ recorded, selected, lists, renames, flakes, suite, redactor, experiments }: Evidence) {
  const { text } = redactor;
  const tests = noTests();
  for (const name of Object.keys(lists) as (keyof TestLists)[]) tests[name] = lists[name].map(text);
  const extensions: Extensions = {
    sandbox: recorded.head.sandbox,
    test_runs: {
      cached: rolesOf(recorded).flatMap((role) =>
        recorded[role].cachedAt ? { role, at: recorded[role].cachedAt ?? "" } : [],
      ),
      selected: rolesOf(recorded).flatMap((role) => (selected[role] ? { role, files: selected[role] ?? [] } : [])),
      launches: suite.cost.runs,
      results: suite.cost.tests,
    },
    ...(experiments && { experiments }),
    ...(renames.length > 0 && { renamed: renames.map(({ from, to }) => ({ from: text(from.id), to: text(to.id) })) }),
    ...(flakes.length > 0 && { flaky: flakes.map(({ test }) => text(test.id)).sort() }),
  };
  return {
    runs: [...new Set(Object.values(recorded))].map((run) => runRecord(run, recorded, redactor)),
    tests,
    extensions,
  };
}

function runRecord(run: TestRun, runs: Runs, { text }: Redactor): CheckReceipt["runs"][number] {
  const { tests, exitCode, signal, problem, seconds, cachedAt } = run;
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of tests ?? []) counts[outcome]++;
  // A cached run was redacted with the patterns of that time, which may have changed since.
  const output = (own: TestRun["stdout"]) => (cachedAt ? { ...own, text: text(own.text) } : own);
  return {
    roles: rolesOf(runs).filter((role) => runs[role] === run),
    exit_code: exitCode,
    signal,
    problem: problem?.code ?? null,
    seconds,
    counts: tests && counts,
    stdout: output(run.stdout),
    stderr: output(run.stderr),
  };
}

/** The changed lines are kept only where a report has something to show beside them. */
export async function diffRecord(
  { text, redactor }: ChangeEvidence,
  findings: ReceiptFinding[],
  patches: () => Promise<FilePatch[]>,
): Promise<Extensions> {
  const placed = findings.filter(
    ({ code, severity, line, path }) =>
      (severity !== "info" || code === "mutant_survived") && line && text.files.some((file) => file.path === path),
  );
  if (placed.length === 0 || text.unread?.length) return {};
  return { diff: shownDiff(await patches(), text.files, placed, redactor) };
}

export function policyRecord(policy: Policy | undefined, accepted: ReceiptFinding[], { text }: Redactor): Extensions {
  if (!policy) return {};
  return {
    policy: {
      strict: policy.strict,
      ...(policy.loneMaintainer && { lone_maintainer: true }),
      accept: policy.accept.map((each) => text(each.text)),
      accepted: accepted.map(({ code, test, path }) => ({
        code,
        ...(test && { test: text(test) }),
        ...(path && { path }),
      })),
    },
  };
}

export function causeRecords(causes: Cause[], masks: Masks, { text }: Redactor): Extensions {
  const masked = ({ test, mutant, ...rest }: NonNullable<Cause["replay"]>) => ({
    ...(test && { test: text(test) }),
    ...rest,
    ...(mutant && { mutant: masks.mutant(mutant) }),
  });
  const records = causes.map(({ replay, output, ...cause }) => ({
    ...cause,
    summary: masks.message(cause.summary),
    ...(output && { output: masks.code(stripVTControlCharacters(output)).slice(0, MAX_OUTPUT).toWellFormed() }),
    ...(replay && { replay: masked(replay) }),
  }));
  return records.length > 0 ? { causes: records } : {};
}

export function redactFinding(finding: ReceiptFinding, { text }: Redactor): ReceiptFinding {
  return { ...finding, message: text(finding.message), ...(finding.test && { test: text(finding.test) }) };
}
