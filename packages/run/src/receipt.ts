import { type Finding, type Limitation, relativeInside } from "@counterfoil/core/internal";
import {
  type RunReceipt,
  runStatus,
  type SigningKey,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { hasIgnoreRules, listTrackedIgnored } from "@counterfoil/snapshot/internal";
import type { Beyond } from "./guard.js";
import type { TreeObservation } from "./observe.js";
import { forCaller, type Rules } from "./rules.js";
import { keepOutcome, notKeptFindings } from "./undo/keep.js";
import { verdictLine } from "./wording.js";

export type Draft = Omit<RunReceipt, "sha256">;

/** What is known of the work apart from the two snapshots. */
export interface Account
  extends Partial<
    Pick<Draft, "command" | "agent" | "exit_code" | "signal" | "timed_out" | "seconds" | "stdout" | "stderr">
  > {
  started_at: string;
  timeout?: number;
  tty?: boolean;
  beyond?: Beyond;
  findings?: Finding[];
  limitations?: Limitation[];
}

const OUTSIDE_UNOBSERVED = {
  code: "outside_dir_unobserved",
  message: "Nothing outside the watched folder was observed: no other path, and not the network.",
};
const REDACTION_BEST_EFFORT = {
  code: "redaction_best_effort",
  message: "Secrets were masked by their shape and context. Read the text before you share it.",
};

/** `rules.task` and the account's text are already redacted. */
export function draftReceipt(rules: Rules, seen: TreeObservation, account: Account): Draft {
  const { before, after, diff } = seen;
  const { beyond } = account;
  const ended = new Date();
  const inside = before && relativeInside(before.root, rules.out);
  const hasText = rules.task !== "" || account.command !== undefined;
  const draft: Draft = {
    schema_version: "counterfoil.run.v1",
    status: "fail",
    detail: "",
    task: rules.task,
    command: account.command ?? null,
    ...(account.agent && { agent: account.agent }),
    exit_code: account.exit_code ?? null,
    signal: account.signal ?? null,
    timed_out: account.timed_out ?? false,
    started_at: account.started_at,
    ended_at: ended.toISOString(),
    seconds: account.seconds ?? Math.max(0, ended.getTime() - Date.parse(account.started_at)) / 1000,
    scope: rules.scope,
    settings: {
      timeout: account.timeout ?? null,
      rehash: after?.rehashed ?? rules.rehash,
      tty: account.tty ?? false,
      undoable: rules.undoable,
      redact_patterns: rules.redact.length,
      ...beyond?.settings,
    },
    receipts_folder: inside === undefined ? null : inside || ".",
    tree: { before: before?.digest ?? null, after: after?.digest ?? null },
    changes: diff?.changes ?? [],
    noted: diff?.noted ?? [],
    unseen: diff?.unseen ?? [],
    ...(beyond?.outside && { outside: beyond.outside }),
    findings: [
      ...seen.findings,
      ...(beyond?.findings ?? []),
      ...(account.findings ?? []),
      ...(rules.undoable && diff ? notKeptFindings(diff.changes) : []),
    ],
    limitations: [
      ...(beyond?.limitations ?? [OUTSIDE_UNOBSERVED]),
      ...seen.limitations,
      ...(account.limitations ?? []),
      ...(hasText ? [REDACTION_BEST_EFFORT] : []),
    ],
    stdout: account.stdout ?? null,
    stderr: account.stderr ?? null,
  };
  draft.status = runStatus(draft);
  draft.detail = verdictLine(draft);
  return draft;
}

export async function storeReceipt(
  draft: Draft,
  rules: Rules,
  seen: TreeObservation,
  sign?: SigningKey,
): Promise<WrittenReceipt<RunReceipt>> {
  const { after } = seen;
  const ignored = after && hasIgnoreRules(after) ? await listTrackedIgnored(after.root, rules.out) : undefined;
  const body = ignored ? { ...draft, extensions: { ...draft.extensions, tracked_ignored: { after: ignored } } } : draft;
  const written = await writeReceipt(body, { out: rules.out, sign });
  if (rules.undoable && seen.before && seen.diff)
    keepOutcome(written.receipt.sha256, seen.before.root, seen.diff, rules.redact);
  return { ...written, path: forCaller(written.path) };
}
