import { applying } from "@counterfoil/core/internal";
import { type CodevetterReceipt, isQualified, type QualificationReceipt } from "@counterfoil/receipts/internal";
import { flakyTests, qualificationFindings } from "./findings.js";
import { PHASES, type Phase, type Task } from "./model.js";
import type { PhaseResults } from "./phases.js";

/** CodeVetter's format has this one sentence, whatever was enforced. */
const CODEVETTER_LIMITATION = "Qualification executes trusted corpus check code without an operating-system sandbox.";

export function buildReceipt(
  task: Task,
  results: PhaseResults,
  { corpus, started_at }: Pick<QualificationReceipt, "corpus" | "started_at">,
): Omit<QualificationReceipt, "sha256"> {
  const { baseline, known_good, controls, cleanup, mutation } = results;
  const findings = qualificationFindings(task, results);
  const qualified = isQualified({ ...results, findings });
  const repeat = baseline.attempts.length;
  const caught = controls.filter(({ outcome }) => outcome === "caught").length;
  const tried = controls.filter(({ outcome }) => outcome !== "not_run").length;
  const proof = `fails without the fix and passes with it, ${repeat} time(s) each${tried > 0 ? `; ${caught} of ${tried} wrong solutions caught` : ""}${mutation ? `; ${mutation.survivors.length} of ${mutation.tried} mutants survived` : ""}`;
  return {
    schema_version: "counterfoil.qualification.v1",
    status: qualified ? "pass" : "fail",
    detail: findings.find(({ severity }) => severity === "error")?.message ?? proof,
    task_id: task.id,
    format: task.format,
    qualified,
    started_at,
    ended_at: new Date().toISOString(),
    corpus,
    inputs: task.inputs,
    base: task.format === "repository" ? task.manifest.base : null,
    baseline,
    known_good,
    flaky: [...new Set(PHASES.flatMap((phase) => flakyTests(results[phase].attempts)))].sort(),
    controls,
    cleanup,
    findings,
    limitations: [
      ...applying([
        [
          true,
          "few_repeats",
          `${repeat} attempt(s) a phase show little of flakiness: a test that flips one time in ten goes unnoticed in a phase with a chance of ${Math.round(100 * 0.9 ** repeat)}%.`,
        ],
        [controls.length === 0, "no_controls", "No wrong solution was tried."],
        [controls.length > 0, "controls_sampled", "Only the listed wrong solutions were tried; another may pass."],
        [tried < controls.length, "controls_not_run", "Some wrong solutions were not tried; see controls."],
        [
          mutation?.planned === 0,
          "no_mutants_planted",
          "No mutant is known for the fix's lines, or for their language.",
        ],
        [
          mutation !== undefined && mutation.tried < mutation.planned,
          "mutants_sampled",
          `The time ran out after ${mutation?.tried} of ${mutation?.planned} mutants.`,
        ],
      ]),
      ...results.limitations,
    ],
    ...(mutation && { extensions: { mutation } }),
  };
}

/** The keys are in CodeVetter's order, so that we write the same bytes as it does. */
function codevetterReceipt(receipt: QualificationReceipt): CodevetterReceipt {
  const { manifest, fixture = "", acceptance_contract = "", known_good = "" } = receipt.inputs;
  const phase = (name: Phase) => ({
    status: receipt[name].status,
    attempts: receipt[name].attempts.map(({ attempt, outcome, result_sha256 }) => ({
      attempt,
      outcome,
      result_sha256,
    })),
  });
  return {
    schema_version: "codevetter.agent-task-qualification.v2",
    task_id: receipt.task_id,
    manifest_sha256: manifest,
    fixture_sha256: fixture,
    acceptance_contract_sha256: acceptance_contract,
    known_good_sha256: known_good,
    workspace_policy: "public_fixture_and_task_packet_v1",
    qualified: receipt.qualified,
    baseline: phase("baseline"),
    known_good: phase("known_good"),
    cleanup: receipt.cleanup,
    limitations: [CODEVETTER_LIMITATION],
  };
}

/** A task's receipt in the task's own format. */
export function publishedForm(receipt: QualificationReceipt): CodevetterReceipt | QualificationReceipt {
  return receipt.format === "codevetter" ? codevetterReceipt(receipt) : receipt;
}
