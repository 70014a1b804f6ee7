import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Finding, relativeInside } from "@counterfoil/core/internal";
import { type RunReceipt, readConfig } from "@counterfoil/receipts/internal";
import { createScope } from "@counterfoil/scope";
import { hardLinkFindings, type Snapshot, type SnapshotDiff } from "@counterfoil/snapshot/internal";

const MAX_NAMED = 20;

/** Findings for what may have changed out of sight: in a folder that could not be read, or through a hard link. */
export function unseenFindings(before: Snapshot, diff: SnapshotDiff, rules: RunReceipt["scope"]): Finding[] {
  const written = [...diff.changes, ...diff.noted.filter(({ reason }) => reason === "ignored")];
  return [...inDoubt(diff, rules), ...hardLinkFindings(before.root, written, before), ...rulesAbove(before.root)];
}

function inDoubt({ doubted }: SnapshotDiff, rules: RunReceipt["scope"]): Finding[] {
  if (doubted.length === 0) return [];
  const [scope, ignored] = [createScope(rules), createScope({ declare: rules.ignore })];
  const isRuled = ({ path, inCache }: SnapshotDiff["doubted"][number]) => {
    const worst = scope.judgeWithin(path);
    return worst === "denied" || (worst === "undeclared" && !inCache && ignored.judgeWithin(path) !== "allowed");
  };
  return doubted
    .filter(isRuled)
    .slice(0, MAX_NAMED)
    .map(({ path }) => ({
      code: "path_unreadable",
      severity: "error",
      path,
      message: `${path} could not be read, and something in it may have changed out of scope; make it readable, or take all of it into the scope`,
    }));
}

/** Only the watched folder's own `counterfoil.json` is in force, and nothing outside that folder is watched. */
function rulesAbove(root: string): Finding[] {
  return foldersAbove(root)
    .filter(setsScope)
    .map((folder) => relative(root, join(folder, "counterfoil.json")))
    .map((path) => ({
      code: "rules_not_applied",
      severity: "warning",
      path,
      message: `the rules in ${path} were not applied; to apply them, watch its folder`,
    }));
}

/** The folders up to the repository's top or, outside a repository, up to the current directory. */
function foldersAbove(root: string): string[] {
  const above: string[] = [];
  for (let folder = root; !existsSync(join(folder, ".git")); above.push(folder)) {
    if (dirname(folder) === folder) return above.filter(isAtOrBelowCaller);
    folder = dirname(folder);
  }
  return above;
}

function isAtOrBelowCaller(folder: string): boolean {
  try {
    return relativeInside(process.cwd(), folder) !== undefined;
  } catch {
    // The watched command removed the current directory.
    return false;
  }
}

function setsScope(folder: string): boolean {
  try {
    const { declare, deny = [] } = readConfig(folder);
    return declare !== undefined || deny.length > 0;
  } catch {
    return true;
  }
}
