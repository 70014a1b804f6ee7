import { UsageError } from "@counterfoil/core";
import { type ConfineOptions, prepareConfinement } from "@counterfoil/exec";
import {
  loadSigningKey,
  type ObservationReceipt,
  observationStatus,
  prepareReceiptsFolder,
  readConfig,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts";
import { createRedactor, type Redactor } from "@counterfoil/redact";
import { treeDigest } from "@counterfoil/snapshot";
import { DEFAULT_TIMEOUT_SECONDS, runLimitations, withSource } from "@counterfoil/trial";
import { folderWithin, isAgentRun, receiptsFolderOf } from "../evidence/record.js";
import { digestOfFiles, listTrackedIgnored } from "../evidence/tracked-ignored.js";
import { AssuranceError } from "../failure.js";
import type { OpenSpec } from "../open.js";
import { obligationsByCriterion } from "../reports/obligations.js";
import { bindingFault, type ExecutableSpec, openSubject } from "../subject.js";
import { evaluatorFinder } from "./evaluators.js";
import { isAtOrUnder } from "./falsifier.js";
import { type Bench, observeObligation } from "./oracle.js";
import { planObservations, type Selection } from "./plan.js";
import { detailOf, findingsOf, limitationsOf, type ObservationFinding } from "./verdict.js";

export interface ObserveOptions extends Selection, ConfineOptions {
  /** The receipts folder. Default: `out` in `counterfoil.json`, else `receipts`. */
  out?: string | undefined;
  /** The file of a private key to sign the receipt with. It is read before any oracle runs. */
  sign?: string | undefined;
  /** Seconds for each run of an oracle. */
  timeout?: number | undefined;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

const TREE_CHANGED: ObservationFinding = {
  code: "tree_changed",
  severity: "error",
  message: "the source changed while it was being observed, so this receipt is stale; run it again",
};

/** Runs each ready obligation in a disposable copy of the root, and writes one receipt for them all. */
export async function observeAssuranceSpec(
  spec: OpenSpec,
  options: ObserveOptions = {},
): Promise<WrittenReceipt<ObservationReceipt>> {
  const { root, document } = spec;
  const subject = openSubject(spec);
  const drift = bindingFault(spec, subject);
  if (drift) throw new AssuranceError(drift.code, drift.message, { path: subject.file.path });
  const plan = planObservations(spec, options);
  const config = readConfig(root);
  const out = options.out ?? receiptsFolderOf(root);
  const receiptsFolder = ownFolder(spec, out);
  const timeout = options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const redactor = createRedactor({ patterns: config.redact });
  const settings = { evaluatorFor: evaluatorFinder(config), timeout, redactor };
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  prepareReceiptsFolder(out, { create: false });
  const confine = prepareConfinement(options, { receipts: out, key: options.sign });

  const started_at = new Date().toISOString();
  const digest = await treeDigest(root, { receiptsFolder: out });
  const without_agent_runs = await treeDigest(root, { receiptsFolder: out, omit: isAgentRun });
  const ignored = listTrackedIgnored(root).filter(
    (path) => !isAgentRun(path) && !(receiptsFolder && isAtOrUnder(path, receiptsFolder)),
  );
  const tracked_ignored = { paths: ignored, digest: digestOfFiles(root, ignored) };
  const { results, gaps } = await withSource({ dir: root, signal: options.signal }, async (source) => {
    const tree = await source.workingTree();
    const paths = (await source.list(tree)).map(({ path }) => path);
    const bench: Bench = { source, tree, paths, ...settings, confine, oracleRuns: new Map() };
    const done = [];
    for (const { obligation, environments } of plan) {
      done.push(await observeObligation(bench, obligation, environments));
      options.onProgress?.(done.length, plan.length);
    }
    return { results: done, gaps: source.gaps };
  });
  const observations = results.map(({ observation }) => observation);
  const findings = results.flatMap(({ observation, explanation }) => findingsOf(observation, explanation));
  for (const { path } of gaps.filter(({ reason }) => reason === "unreadable")) {
    const message = `${path} could not be read, so the oracles did not run on the source as it is; make it readable`;
    findings.push({ code: "path_unreadable", severity: "error", message });
  }
  if ((await treeDigest(root, { receiptsFolder: out })) !== digest) findings.push(TREE_CHANGED);

  const { assurance_spec_id: id, assurance_revision: revision } = document.frontmatter;
  const body: Omit<ObservationReceipt, "sha256"> = {
    schema_version: "counterfoil.observation.v1",
    status: observationStatus({ observations, findings }),
    detail: detailOf(observations, document.obligations.length),
    started_at,
    ended_at: new Date().toISOString(),
    assurance_spec: { path: spec.path, id, revision, document_digest: spec.digest },
    subject: { path: subject.file.path, revision: subject.product.revision, document_digest: subject.file.digest },
    tree: { digest, without_agent_runs, ...(ignored.length > 0 && { tracked_ignored }) },
    receipts_folder: receiptsFolder,
    settings: { timeout },
    criteria: criteriaOf(spec, subject.product, redactor),
    observations,
    findings,
    limitations: [
      ...limitationsOf(document.obligations, observations),
      ...runLimitations(
        results.flatMap(({ runs }) => runs),
        confine,
      ),
    ],
  };
  return writeReceipt(body, { out, sign });
}

/** Tree digests leave the receipts folder out, so it must not hold what is being observed. */
function ownFolder({ root, path, document }: OpenSpec, out: string): string | null {
  const folder = folderWithin(root, out);
  const sources = [path, ...document.obligations.flatMap(({ oracle }) => oracle?.evaluator_ref ?? [])];
  if (folder === null || (folder !== "" && !sources.some((each) => isAtOrUnder(each, folder)))) return folder;
  throw new UsageError("invalid_out", `${out} holds the spec or an oracle; give receipts a folder of their own`);
}

function criteriaOf(
  { document }: OpenSpec,
  product: ExecutableSpec,
  redactor: Redactor,
): ObservationReceipt["criteria"] {
  const cited = obligationsByCriterion(document);
  const texts = new Map(product.criteria.map(({ id, text }) => [id, text]));
  return [...new Set([...texts.keys(), ...cited.keys()])].map((id) => ({
    id,
    text: redactor.text(texts.get(id) ?? ""),
    obligations: (cited.get(id) ?? []).map(({ id, environment_refs = [] }) => ({ id, environment_refs })),
  }));
}
