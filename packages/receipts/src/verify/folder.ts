import { join } from "node:path";
import type { LedgerEntry } from "../generated/ledger-entry.v1.js";
import { LEDGER_NAME } from "../ledger.js";
import { type Ledger, parseLedger } from "../ledger-chain.js";
import { startSealHelper } from "../seal-helper.js";
import { SIGNATURE_SUFFIX } from "../signature.js";
import { PENDING_NAME } from "../store.js";
import { inspect } from "../validate.js";
import type { Folder } from "./folders.js";
import { type Audit, type Examined, type RecordFinding, recordFinding } from "./model.js";
import { examineReceipt, type Stored } from "./receipt.js";
import { ledgerSigner } from "./ssh-signer.js";
import { digestsOf, readStored } from "./stored-file.js";

const RECEIPT_NAME = /^\d{8}T\d{6}Z-[0-9a-f]{8}\.json$/;

type Visit = (examined: Examined, name: string) => void;
type OpenLedger = Ledger & { signer?: string | RecordFinding };

/** Sets one folder's files against its ledger, and hands on each receipt that was asked for. */
export async function examineFolder(folder: Folder, audit: Audit, visit: Visit): Promise<void> {
  const ledger = await openLedger(folder, audit);
  if (ledger) await examineListed(folder, ledger, audit, visit);
  for (const name of folder.operand === undefined ? folder.named : folder.entries.keys()) {
    if (ledger?.lines.has(name)) continue;
    if (name.endsWith(".json") || folder.named.has(name)) examineUnlisted(folder, name, Boolean(ledger), audit, visit);
    else if (name.endsWith(SIGNATURE_SUFFIX)) checkSignatureHasReceipt(folder, name, ledger, audit);
  }
}

async function openLedger(folder: Folder, audit: Audit): Promise<OpenLedger | undefined> {
  const path = join(folder.path, LEDGER_NAME);
  const read = folder.entries.has(LEDGER_NAME) ? readStored(path) : "missing";
  if (read === "missing") return undefined;
  if (typeof read === "string") {
    const cause = read === "too_large" ? "is larger than the limit of 256 MiB" : "is a link or special file";
    audit.findings.push(recordFinding("integrity", "ledger_missing", path, `the ledger ${cause}, and was not read`));
    return undefined;
  }
  const ledger: OpenLedger = parseLedger(read);
  audit.ledgers.push({ path, entries: ledger.lines.size, head: ledger.head });
  for (const finding of ledger.findings) audit.findings.push({ question: "integrity", ...finding, path });
  if (audit.unseenHeads.size > 0) for (const { digest } of ledger.lines.values()) audit.unseenHeads.delete(digest);

  const { allowedSigners, keys } = audit.options;
  if (allowedSigners === undefined) return ledger;
  ledger.signer = await ledgerSigner(path, Buffer.from(read), allowedSigners);
  // With keys too, a ledger may go unsigned if each of its receipts is signed.
  if (typeof ledger.signer === "object" && !(keys?.length && ledger.signer.code === "signature_missing")) {
    audit.findings.push(ledger.signer);
  }
  return ledger;
}

async function examineListed(folder: Folder, ledger: OpenLedger, audit: Audit, visit: Visit): Promise<void> {
  const prefix = join(folder.path, "-").slice(0, -1);
  const unchained = new Set(ledger.findings.map(({ line }) => line));
  const lines = [...ledger.lines.values()].filter(
    ({ entry }) => folder.operand !== undefined || folder.named.has(entry.file),
  );
  const helper = await startSealHelper(
    prefix,
    lines.map(({ entry }) => entry),
  );
  let latest = 0;
  try {
    lines.forEach(({ entry, line, digest }, index) => {
      const path = prefix + entry.file;
      // If the file has changed since the helper read it, it no longer matches its entry, and fails for that.
      let file = load(path, entry.file, audit, helper?.isSound(index));
      const pending = file === "missing" && digest === ledger.head;
      if (pending) file = loadPending(folder, entry, audit);
      const examined = examineReceipt({ path, file, entry, pending, ledgerSigner: ledger.signer }, audit);
      if (unchained.has(line)) examined.receipt.integrity = "fail";
      latest = Math.max(latest, examined.time);
      examined.time = latest;
      visit(examined, entry.file);
    });
  } finally {
    helper?.stop();
  }
}

/** The last receipt of a writer that was killed, or is still at work and may move it at any moment. */
function loadPending(folder: Folder, { file: name, sha256 }: LedgerEntry, audit: Audit): Stored["file"] {
  const file = load(join(folder.path, PENDING_NAME), name, audit);
  const isListed = typeof file === "object" && digestsOf(file.bytes, sha256).includes(sha256);
  return isListed ? file : load(join(folder.path, name), name, audit);
}

function examineUnlisted(folder: Folder, name: string, hasLedger: boolean, audit: Audit, visit: Visit): void {
  const path = join(folder.path, name);
  const named = folder.named.has(name);
  if (folder.entries.get(name)?.isDirectory()) return;
  const file = load(path, name, audit);
  const kind = typeof file === "object" ? file.inspection.kind : undefined;
  const belongsInLedger = RECEIPT_NAME.test(name) || kind?.receipt?.sealed;
  // Inputs kept with a receipt are no receipts, and other JSON is a stranger only in a receipts folder.
  if (!named && !belongsInLedger && (kind ? !kind.receipt : !hasLedger)) return;

  let misplaced: RecordFinding | undefined;
  if (hasLedger && (belongsInLedger || !kind || kind.name === "receipt-evidence.v1")) {
    misplaced = recordFinding("integrity", "receipt_unlisted", path, "added: the ledger beside it does not list it");
  } else if (belongsInLedger && folder.operand !== undefined && !isPublishedCopy(name, file)) {
    misplaced = recordFinding(
      "integrity",
      "ledger_missing",
      path,
      `its folder has no ${LEDGER_NAME}; to check it alone, name the file`,
    );
  } else audit.unledgered++;
  visit(examineReceipt({ path, file, misplaced }, audit), name);
}

function isPublishedCopy(name: string, file: Stored["file"]): boolean {
  if (typeof file === "string" || !file.inspection.shaped) return false;
  return file.inspection.kind?.receipt?.copyName?.(file.inspection.value) === name;
}

/** A signature is put in place only once the ledger lists its receipt, so one that stands alone shows a removal. */
function checkSignatureHasReceipt(folder: Folder, name: string, ledger: Ledger | undefined, audit: Audit): void {
  const receipt = `${name.slice(0, -SIGNATURE_SUFFIX.length)}.json`;
  if (!RECEIPT_NAME.test(receipt) || ledger?.lines.has(receipt) || folder.entries.has(receipt)) return;
  const message = "removed: only its signature is left";
  audit.findings.push(recordFinding("integrity", "receipt_missing", join(folder.path, receipt), message));
}

function load(path: string, name: string, { options }: Audit, digestIsSound = false): Stored["file"] {
  const bytes = readStored(path);
  return typeof bytes === "string" ? bytes : { bytes, inspection: inspect(bytes, name, options, digestIsSound) };
}
