import { sha256Hex } from "@counterfoil/core";
import { type CodevetterCheckResult, TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { someOf } from "../attempts.js";
import { parseAs } from "../corpus/files.js";
import { type Attempt, type DriverTask, refusalFindings } from "../model.js";

export type Judged = Pick<Attempt, "outcome" | "result_sha256" | "cause" | "results">;

/** Every key of a check result, sorted. Half a character stays escaped, as CodeVetter has it and RFC 8785 does not. */
const CANONICAL_KEYS = [
  "acceptance_contract_sha256",
  "id",
  "message",
  "results",
  "schema_version",
  "status",
  "task_id",
];

export const withoutResult = (outcome: Attempt["outcome"], cause: string): Judged => ({
  outcome,
  result_sha256: null,
  cause,
  results: [],
});

/** Judges what a driver printed before it exited with 0. */
export function judgeOutput(task: DriverTask, stdout: Buffer, isBaseline: boolean): Judged {
  let document: CodevetterCheckResult;
  try {
    document = parseAs(TASK_DOCUMENTS.checkResult, "stdout", stdout);
  } catch (error) {
    return withoutResult(
      "check_error",
      `the driver's output is no check result: ${refusalFindings(error)[0]?.message}`,
    );
  }
  if (document.task_id !== task.id)
    return withoutResult("check_error", `the driver answered for the task ${document.task_id}`);
  if (document.acceptance_contract_sha256 !== task.inputs.acceptance_contract) {
    return withoutResult("check_error", "the driver did not echo the acceptance contract's hash");
  }
  const { results } = document;
  const [outcome, cause] = classify(task, results, isBaseline);
  return { outcome, result_sha256: sha256Hex(JSON.stringify(document, CANONICAL_KEYS)), cause, results };
}

function classify(
  { acceptance }: DriverTask,
  results: CodevetterCheckResult["results"],
  isBaseline: boolean,
): [Attempt["outcome"], cause: string | null] {
  const [required, regression] = [
    acceptance.required_checks.map(({ id }) => id),
    acceptance.regression_checks.map(({ id }) => id),
  ];
  const expected = [...required, ...regression];
  const having = (status: string, among: string[]) =>
    results
      .filter((each) => each.status === status && among.includes(each.id))
      .map(({ id, message }) => (message ? `${id} (${message})` : id));

  const missing = expected.filter((id) => !results.some((each) => each.id === id));
  if (missing.length > 0) return ["incomplete_checks", `the driver did not report ${someOf(missing)}`];
  const extra = results.map(({ id }) => id).filter((id) => !expected.includes(id));
  if (extra.length > 0) return ["incomplete_checks", `the contract does not list ${someOf(extra)}`];
  const broken = having("error", expected);
  if (broken.length > 0) return ["check_error", `a check raised an error: ${someOf(broken)}`];
  const regressed = having("fail", regression);
  if (regressed.length > 0)
    return [isBaseline ? "wrong_failure" : "regression", `a regression check fails: ${someOf(regressed)}`];
  if (isBaseline) {
    const defining = acceptance.task_defining_failures;
    if (having("fail", defining).length > 0) return ["intended_failure", null];
    return ["wrong_failure", `no task-defining check fails without the fix: ${someOf(defining)} passed`];
  }
  const failed = having("fail", required);
  return failed.length > 0 ? ["check_failure", `a required check fails: ${someOf(failed)}`] : ["pass", null];
}
