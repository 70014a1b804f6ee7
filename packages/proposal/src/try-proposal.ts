import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Judgement,
  judgeTests,
  listChanges,
  openReceiptsFolder,
  settlePolicy,
  settleTrial,
  summarize,
  type Trial,
  type TrialOptions,
  untested,
} from "@counterfoil/check";
import { couldNot, type Finding, sha256Hex } from "@counterfoil/core/internal";
import {
  loadSigningKey,
  type ProposalReceipt,
  proposalVerdict,
  readConfig,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { type Source, settleSandbox, withSource } from "@counterfoil/trial/internal";
import { applyProposal } from "./apply.js";
import { examineProposal } from "./gate.js";
import { recoverPromotion } from "./journal.js";
import { promote } from "./promote.js";

export interface TryOptions extends TrialOptions, Pick<Trial, "onProgress" | "onStep" | "onMutants" | "onFindings"> {
  /** JSON text. The receipt binds these very bytes. */
  envelope: string | Uint8Array;
  proposal: string | Uint8Array;
  /** The project's folder, in a git repository or not. Default: the current one. */
  dir?: string;
  /** Writes the patch to the user's files if the tests back it. */
  promote?: boolean;
  /** The receipts folder. Default: `receipts` in the current directory. */
  out?: string;
  /** The path of a private key with which to sign the receipt. It is read before any test runs. */
  sign?: string;
  signal?: AbortSignal;
}

export async function runProposalTrial(options: TryOptions): Promise<WrittenReceipt<ProposalReceipt>> {
  const { dir = ".", signal } = options;
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  await recoverPromotion(dir);
  const { body, out } = await withSource({ dir, signal }, (source) => examine(source, options));
  const written = await writeReceipt(body, { out, sign, quotes: dir });
  // The patch quotes the same files.
  if (body.proposal.kept) chmodSync(join(out, body.proposal.kept), statSync(written.path).mode);
  return written;
}

async function examine(source: Source, options: TryOptions) {
  const startedAt = new Date().toISOString();
  const config = readConfig(source.dir);
  const redactor = createRedactor({ patterns: config.redact });
  const rules = {
    source,
    settings: settleTrial(options, config),
    policy: settlePolicy(options, config),
    redactor,
    onProgress: options.onProgress,
    onStep: options.onStep,
    onMutants: options.onMutants,
    onFindings: options.onFindings,
  };
  const folder = openReceiptsFolder(source.dir, options.out, config);
  const confine = settleSandbox(options, config, source.dir, options.sign);
  const before = await folder.stateOf(source);

  const gate = examineProposal(options.envelope, options.proposal);
  const { judged, trees } = await testPatch(gate, { ...rules, confine });
  const changes = trees ? await listChanges(source, trees.base, trees.head) : [];
  // A copy cannot be masked, and receipts get published.
  const keptIn = trees && !judged.findings.some(({ code }) => code === "secret_added") ? folder.out : undefined;
  const envelope = bind(options.envelope, "envelope", keptIn);
  const proposal = bind(options.proposal, "proposal", keptIn);
  const tried = trees && (await folder.stateOf(source, trees.head));

  const isWanted = options.promote && proposalVerdict(judged).action === "promote";
  const refusals =
    trees && isWanted ? await promote({ source, ...trees, files: gate.files, isOurs: folder.holds }) : undefined;
  const promoted = refusals?.length === 0;
  const after = promoted ? await folder.stateOf(source) : tried;
  const evidence = { ...judged, findings: [...judged.findings, ...(refusals ?? [])] };
  const body = {
    schema_version: "counterfoil.proposal.v1" as const,
    ...proposalVerdict(evidence),
    promoted,
    detail: summarize(evidence, changes),
    job_id: gate.terms ? redactor.text(gate.terms.envelope.job_id) : null,
    test_command: gate.terms ? redactor.text(gate.terms.envelope.test_command) : null,
    started_at: startedAt,
    ended_at: new Date().toISOString(),
    envelope,
    proposal,
    touched: gate.touched,
    receipts_folder: folder.inside,
    tree: { before: before.digest, after: after?.digest ?? null },
    changes,
    ...evidence,
    extensions: {
      ...judged.extensions,
      tracked_ignored: { before: before.trackedIgnored, after: after?.trackedIgnored },
    },
  };
  return { body, out: folder.out };
}

/** `trees` is absent if the patch was rejected, so that no test ran. */
async function testPatch(
  { ok, terms, files, findings }: ReturnType<typeof examineProposal>,
  rules: Omit<Trial, "base" | "head" | "command">,
): Promise<{ judged: Judgement; trees?: Pick<Trial, "base" | "head"> }> {
  const { source, settings, redactor } = rules;
  const redacted = (list: Finding[]) => list.map((each) => ({ ...each, message: redactor.text(each.message) }));
  const rejected = (reasons: Finding[]) => ({
    judged: { ...untested(settings, redactor), findings: redacted(reasons) },
  });
  if (!ok || !terms) return rejected(findings);
  const base = await source.workingTree();
  const applied = await applyProposal(source, base, files);
  if (!applied.ok) return rejected([...findings, ...applied.findings]);

  const trees = { base, head: applied.tree };
  const judged = await judgeTests({ ...rules, ...trees, command: ["sh", "-c", terms.envelope.test_command] });
  return { judged: { ...judged, findings: [...judged.findings, ...redacted(findings)] }, trees };
}

/** Names a document by its digest and, given the receipts folder, keeps a copy there for replay. */
function bind(document: string | Uint8Array, name: string, out: string | undefined): ProposalReceipt["envelope"] {
  const sha256 = sha256Hex(document);
  if (out === undefined) return { sha256, kept: null };
  const kept = `proposals/${sha256}.${name}.json`;
  try {
    mkdirSync(dirname(join(out, kept)), { recursive: true });
    writeFileSync(join(out, kept), document, name === "proposal" ? { mode: 0o600 } : {});
  } catch (error) {
    throw couldNot(`keep the ${name} in ${out}`, error);
  }
  return { sha256, kept };
}
