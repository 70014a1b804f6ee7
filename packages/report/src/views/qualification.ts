import type { CodevetterReceipt, CodevetterReceiptV1, QualificationReceipt } from "@counterfoil/receipts/internal";
import type { Table, Tone } from "../model.js";
import { defineView, factsOf } from "./kind-view.js";

const PHASES = ["baseline", "known_good"] as const;
const CONTROL_TONES: Record<string, Tone> = { caught: "good", survived: "bad", not_run: "warn" };

export const qualificationView = defineView<QualificationReceipt>({
  kind: "qualification.v1",
  task: ({ corpus, task_id }) => JSON.stringify([corpus.id, task_id]),
  view(receipt, earlier) {
    const { corpus, findings } = receipt;
    const since = earlier && sinceEarlier(earlier, receipt);
    return {
      title: receipt.task_id,
      status: receipt.status,
      detail: since ? `${receipt.detail}; since the attempt before: ${since}` : receipt.detail,
      time: receipt.ended_at,
      seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
      facts: factsOf({
        Corpus: corpus.id && `${corpus.id} ${corpus.version}`,
        Revision: corpus.revision && `${corpus.revision}${corpus.dirty ? ", with uncommitted changes" : ""}`,
        Base: receipt.base?.commit,
        Manifest: receipt.inputs.manifest,
      }),
      findings,
      limitations: receipt.limitations,
      tables: [attemptsTable(receipt), controlsTable(receipt)],
      outputs: [
        ...(receipt.extensions?.mutation?.survivors ?? []).map(({ path, line, diff }) => ({
          name: `the mutant that survived at ${path}:${line}`,
          text: diff,
        })),
        ...PHASES.flatMap((phase) => {
          const { attempts } = receipt[phase];
          const telling = attempts.find(({ cause }) => cause !== null) ?? attempts[0];
          return (["stdout", "stderr"] as const).map((name) => ({
            name: `${phase} ${telling?.attempt} ${name}`,
            text: telling?.[name].text ?? "",
          }));
        }),
      ],
    };
  },
});

/** A changed input or outcome matters. A result hash also moves with a message's wording, which does not. */
function sinceEarlier(earlier: QualificationReceipt, later: QualificationReceipt): string {
  const roles = Object.keys({ ...earlier.inputs, ...later.inputs });
  const inputs = roles.filter((role) => earlier.inputs[role] !== later.inputs[role]);
  const [before, after] = [outcomesOf(earlier), outcomesOf(later)];
  const outcomes = Object.keys(after)
    .filter((name) => before[name] !== after[name])
    .map((name) => `${name} ${before[name]} to ${after[name]}`);
  const changes = [
    inputs.length > 0 ? `inputs changed (${inputs.join(", ")})` : "same inputs",
    outcomes.length > 0 ? `outcome changed (${outcomes.join(", ")})` : "same outcome",
  ];
  if (inputs.length + outcomes.length > 0) return changes.join(", ");
  const hashesOf = (receipt: QualificationReceipt) =>
    PHASES.map((phase) => [...new Set(receipt[phase].attempts.map((each) => each.result_sha256))].sort()).join();
  return `${changes.join(", ")}, ${hashesOf(earlier) === hashesOf(later) ? "same results" : "only a result hash differs"}`;
}

function outcomesOf({ status, baseline, known_good, cleanup }: QualificationReceipt): Record<string, string> {
  return { verdict: status, baseline: baseline.status, known_good: known_good.status, cleanup: cleanup.status };
}

function attemptsTable(receipt: Pick<CodevetterReceipt, "baseline" | "known_good">): Table {
  const rows = PHASES.flatMap((phase) =>
    receipt[phase].attempts.map(({ attempt, outcome, result_sha256 }): Table["rows"][number] => ({
      cells: [phase, String(attempt), outcome, result_sha256?.slice(0, 12) ?? "none"],
      tone: outcome === "pass" || outcome === "intended_failure" ? "good" : "bad",
    })),
  );
  return { title: "Attempts", columns: ["Phase", "Attempt", "Outcome", "Result"], rows };
}

function controlsTable({ controls }: QualificationReceipt): Table {
  const rows = controls.map(({ kind, outcome, detail, path, line }) => ({
    cells: [[kind, [path, line].filter(Boolean).join(":")].join(" ").trim(), outcome, detail],
    tone: kind === "reverted_hunk" && outcome === "survived" ? "warn" : (CONTROL_TONES[outcome] ?? "plain"),
  }));
  return { title: "Controls", columns: ["Wrong solution", "Outcome", "Detail"], rows };
}

export const codevetterViews = ["v1", "v2"].map((version) =>
  defineView<CodevetterReceipt | CodevetterReceiptV1>({
    kind: `codevetter-qualification.${version}`,
    // They carry no time, so that none can be known to supersede another.
    task: (receipt) => JSON.stringify(receipt),
    view: (receipt) => ({
      title: receipt.task_id,
      status: receipt.qualified ? "pass" : "fail",
      detail: `${receipt.qualified ? "" : "not "}qualified: baseline ${receipt.baseline.status}, known_good ${receipt.known_good.status}`,
      facts: factsOf({ Manifest: receipt.manifest_sha256 }),
      findings: [],
      limitations: receipt.limitations.map((message) => ({ code: "stated_by_receipt", message })),
      tables: "cleanup" in receipt ? [attemptsTable(receipt)] : [],
    }),
  }),
);
