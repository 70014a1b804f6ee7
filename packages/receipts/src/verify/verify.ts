import { applying, type Limitation, UsageError } from "@counterfoil/core/internal";
import { examineFolder } from "./folder.js";
import { findFolders } from "./folders.js";
import {
  type Answer,
  type Audit,
  type Examined,
  type Question,
  recordFinding,
  type Verification,
  type VerifiedReceipt,
  type VerifyOptions,
} from "./model.js";
import { examineSource, openSource } from "./source.js";

const WORST_FIRST = ["fail", "stale", "unknown", "pass"] as const;

/**
 * Asks four separate questions of receipt files and folders: is the shape valid, is it unaltered, who signed it,
 * and does it match this source. It judges the record, not the work: an intact `fail` receipt verifies.
 */
export async function verifyReceipts(paths: readonly string[], options: VerifyOptions = {}): Promise<Verification> {
  const audit: Audit = {
    options,
    ledgers: [],
    findings: [],
    unseenHeads: new Set(options.heads?.map(asHead)),
    unledgered: 0,
  };
  const source = options.against === undefined ? undefined : openSource(options.against);
  const all: Examined[] = [];
  // Work moves on, so of a folder's receipts only the newest about each subject has to match the source.
  const newest = new Map<string, Examined>();

  for (const folder of findFolders(paths)) {
    await examineFolder(folder, audit, (examined, name) => {
      const { receipt, time, content } = examined;
      all.push({ receipt, time });
      if (content) options.onReceipt?.(receipt, content.document);
      if (!content || !source) return;
      const subject = content.kind.receipt?.subject?.(content.document) ?? "";
      const key = folder.named.has(name) ? `file ${receipt.path}` : `${folder.operand} ${subject}`;
      if (time >= (newest.get(key)?.time ?? time)) newest.set(key, examined);
    });
  }
  if (source) for (const examined of newest.values()) await examineSource(examined, source, audit);
  for (const head of audit.unseenHeads) {
    const message = `no ledger has the head ${head}; the newest receipts were dropped, or the ledger was rewritten`;
    audit.findings.push(recordFinding("integrity", "head_not_found", undefined, message));
  }
  if (all.length === 0 && audit.findings.length === 0) {
    const message = `nothing was verified: there are no receipts in ${paths.join(", ")}`;
    audit.findings.push(recordFinding("integrity", "no_receipts", undefined, message));
  }
  return conclude(
    all.sort((a, b) => a.time - b.time).map(({ receipt }) => receipt),
    audit,
  );
}

function asHead(head: string): string {
  if (/^[0-9a-f]{64}$/i.test(head.trim())) return head.trim().toLowerCase();
  throw new UsageError("invalid_head", `a head is the 64 hex digits that verify prints, not "${head}"`);
}

function conclude(receipts: VerifiedReceipt[], audit: Audit): Verification {
  const { ledgers, findings } = audit;
  const answer = (question: Question): Answer => {
    const failed = findings.some((each) => each.question === question && each.severity === "error");
    if (failed && question !== "source") return "fail";
    return WORST_FIRST.find((each) => receipts.some((receipt) => receipt[question] === each)) ?? "not_checked";
  };
  const answers = {
    shape: answer("shape"),
    integrity: answer("integrity"),
    signer: answer("signer"),
    source: answer("source"),
  };
  const status = WORST_FIRST.find((each) => Object.values(answers).includes(each)) ?? "unknown";
  return { ok: status === "pass", status, ...answers, ledgers, receipts, findings, limitations: limitations(audit) };
}

function limitations({ options, ledgers, unledgered }: Audit): Limitation[] {
  return applying([
    [
      !options.keys?.length && options.allowedSigners === undefined,
      "signer_unchecked",
      "No key was given, so whoever could write these files could have rewritten the whole record.",
    ],
    [
      ledgers.length > (options.heads?.length ?? 0),
      "tail_unchecked",
      "Without a head noted earlier, the newest receipts of a ledger could have been dropped unseen.",
    ],
    [unledgered > 0, "no_ledger", `${unledgered} receipt(s) have no ledger, so their place in a record is unchecked.`],
    [
      options.against === undefined,
      "source_unchecked",
      "No source was given, so the receipts may be about another tree.",
    ],
  ]);
}
