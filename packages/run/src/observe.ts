import { isCounterfoilError, type Limitation } from "@counterfoil/core/internal";
import { type RunReceipt, runBreaches } from "@counterfoil/receipts/internal";
import { createMatcher, createScope } from "@counterfoil/scope/internal";
import { diffSnapshots, type Snapshot, type SnapshotDiff, takeSnapshot } from "@counterfoil/snapshot";
import { denyGaps } from "./deny-gaps.js";
import { isPromised, type Rules, type WatchOptions } from "./rules.js";
import { unseenFindings } from "./unseen.js";
import { type Breach, breachName } from "./wording.js";

const MAX_NAMED = 20;

type Finding = RunReceipt["findings"][number];

/** What two snapshots show. Either may be missing, and a finding then says why. */
export interface TreeObservation {
  before?: Snapshot;
  after?: Snapshot;
  diff?: SnapshotDiff;
  findings: Finding[];
  limitations: Limitation[];
}

export type Progress = WatchOptions["onProgress"];

export function snapshotUnder(dir: string, rules: Rules, onProgress?: Progress, previous?: Snapshot) {
  const { out: receiptsFolder, rehash, scope } = rules;
  return takeSnapshot(dir, { watch: scope.watch, receiptsFolder, rehash, cache: true, previous, onProgress });
}

export interface ObserveOptions {
  /** An agent that was sent back is asked to restore a denied file, so for it that is no breach. */
  restoringIsAllowed?: boolean;
  onProgress?: Progress;
}

/** Takes the second snapshot and judges the difference. */
export async function observeSince(before: Snapshot, rules: Rules, options: ObserveOptions): Promise<TreeObservation> {
  const after = await snapshotUnder(before.root, rules, options.onProgress, before).catch((error: unknown) => {
    if (!isCounterfoilError(error)) throw error;
  });
  if (after?.root !== before.root) {
    const message = "the watched folder itself was removed, replaced or made unreadable";
    return { before, findings: [{ code: "folder_lost", severity: "error", message }], limitations: [] };
  }
  const isDenied = createMatcher(rules.scope.deny);
  const diff = diffSnapshots(before, after, {
    ignore: createMatcher(rules.scope.ignore),
    insist: (path, reason) => isDenied(path) && !(reason === "same_bytes" && options.restoringIsAllowed),
  });
  const findings = [
    ...findingsOf(diff, rules),
    ...unseenFindings(before, diff, rules.scope),
    ...denyGaps(diff, rules.scope),
  ];
  return { before, after, diff, findings, limitations: limitationsOf(diff, after) };
}

export function lostBaseline(rules: Rules, scopeIsKnown = true): TreeObservation {
  const severity = isPromised(rules) || !scopeIsKnown ? "error" : "warning";
  const message = "the baseline is missing or damaged, so what this work changed is unknown";
  return { findings: [{ code: "baseline_lost", severity, message }], limitations: [] };
}

function findingsOf({ changes, noted, folders }: SnapshotDiff, { scope: rules }: Rules): Finding[] {
  const scope = createScope(rules);
  const describe = (breach: Breach): Finding => {
    const { code, path, path_base64, change } = breach;
    const denied = code === "denied_change";
    const bytecode = denied && path.includes("__pycache__/");
    const hint = bytecode ? "PYTHONDONTWRITEBYTECODE=1 keeps Python from writing here" : !denied && scope.hint(path);
    const verb = change.kind === "renamed" || change.kind === "mode_changed" ? "" : ` was ${change.kind}, and`;
    const message = `${breachName(breach)}${verb} is ${denied ? "denied" : "not declared"}`;
    return { code, severity: "error", path, ...(path_base64 && { path_base64 }), message, ...(hint && { hint }) };
  };
  const warnings = noted.flatMap(({ path, reason }): Finding[] => {
    if (reason === "git_config") {
      const message = `${path} changed; git push -u does that, but it can also name programs for git to run`;
      return [{ code: "git_config_changed", severity: "warning", path, message }];
    }
    if (reason !== "same_bytes" || scope.judge(path) !== "denied") return [];
    const message = `${path} is denied and was written to, but holds its earlier bytes again`;
    return [{ code: "denied_path_restored", severity: "warning", path, message }];
  });
  const lostHistories = folders
    .filter(({ kind, path }) => kind === "removed" && `/${path}`.endsWith("/.git"))
    .map(({ path }): Finding => {
      const message = `${path} was removed or moved; its history is neither judged nor kept for undo`;
      return { code: "git_folder_removed", severity: "warning", path, message };
    });
  return [...runBreaches({ scope: rules, changes }).map(describe), ...lostHistories, ...warnings];
}

function limitationsOf({ unseen, noted, newCaches, newSkipped }: SnapshotDiff, after: Snapshot): Limitation[] {
  const about = (code: string, text: string, paths: string[]): Limitation[] => {
    const more = paths.length > MAX_NAMED ? `, and ${paths.length - MAX_NAMED} more` : "";
    return paths.length > 0 ? [{ code, message: `${text}: ${paths.slice(0, MAX_NAMED).join(", ")}${more}` }] : [];
  };
  const where = (list: { path: string; reason: string }[], test: (reason: string) => boolean) =>
    list.filter(({ reason }) => test(reason)).map(({ path }) => path);
  const trusted = "A file whose size, times, inode and mode stood still was not read again; --rehash reads all.";
  return [
    { code: "end_states_only", message: "Two states were compared: not what came between, nor who made a change." },
    ...(after.rehashed ? [] : [{ code: "metadata_trusted", message: trusted }]),
    ...about(
      "folders_skipped",
      "Not looked into",
      where(unseen, (reason) => reason !== "unreadable"),
    ),
    ...about(
      "unreadable_paths",
      "Could not be read",
      where(unseen, (reason) => reason === "unreadable"),
    ),
    ...about("new_skipped_folder", "Created by the work, and not looked into", newSkipped),
    ...about("new_cache_folder", "Created by the work, and not judged because it is tagged as a cache", newCaches),
    ...about(
      "changes_ignored",
      "Changed, but ignored on request",
      where(noted, (reason) => reason === "ignored"),
    ),
  ];
}
