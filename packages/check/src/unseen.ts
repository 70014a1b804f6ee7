import { posix } from "node:path";
import { errorCode, type Finding } from "@counterfoil/core/internal";
import { type CheckReceipt, parseConfig } from "@counterfoil/receipts/internal";
import { createScope, type Scope } from "@counterfoil/scope";
import { hardLinkFindings } from "@counterfoil/snapshot/internal";
import type { Source } from "@counterfoil/trial";
import { listChanges } from "./changes.js";

const SUBMODULE = "160000";
const MAX_NAMED = 20;

export interface Compared extends Pick<CheckReceipt, "scope" | "changes"> {
  source: Source;
  base: string;
  head: string;
  /** The tree that the rules are read from. */
  rulesTree: string;
  /** Whether the head is the working tree. */
  isOnDisk: boolean;
}

/** Findings for all that the list of changes does not show: what could not be read, and what lies behind a change. */
export async function unseenFindings(compared: Compared): Promise<Finding[]> {
  const { source, changes, isOnDisk } = compared;
  const scope = createScope(compared.scope);
  return [
    ...(isOnDisk ? [...gapFindings(source, scope), ...hardLinkFindings(source.dir, changes)] : []),
    ...(await withinSubmodules(compared, scope)),
    ...(await rulesAbove(compared)),
  ];
}

function gapFindings({ gaps }: Source, scope: Scope): Finding[] {
  return gaps.map(({ path, reason }) => {
    if (reason === "uncommitted") {
      const message = `${path} is a submodule with uncommitted edits; they count as part of the change, but a commit here will not hold them`;
      return { code: "submodule_uncommitted", severity: "warning", path, message };
    }
    const isRuled = scope.judgeWithin(path) !== "allowed";
    const cause = isRuled ? "a change there could be out of scope" : "a change there would not show";
    const message = `${path} could not be read, and ${cause}; make it readable or, if it is not tracked, name it in a .gitignore`;
    return { code: "path_unreadable", severity: isRuled ? "error" : "warning", path, message };
  });
}

/** The list of changes names a submodule as one path, and a pattern may deny a file inside it. */
async function withinSubmodules({ source, base, head, changes }: Compared, scope: Scope): Promise<Finding[]> {
  const isReached = (path: string) => scope.judge(path) !== "denied" && scope.judgeWithin(path) === "denied";
  const reached = changes.filter((each) => [each.old_mode, each.new_mode].includes(SUBMODULE) && isReached(each.path));
  if (reached.length === 0) return [];
  const inner = await listChanges(source, await source.withSubmodules(base), await source.withSubmodules(head));
  const within = inner.filter(({ path }) => reached.some((outer) => `${path}/`.startsWith(`${outer.path}/`)));
  const closed = within.filter((each) => [each.old_mode, each.new_mode].includes(SUBMODULE) && isReached(each.path));
  const isKnown = (path: string) => !closed.some((outer) => path.startsWith(`${outer.path}/`));
  return [
    ...closed.map(({ path }): Finding => {
      const message = `the submodule ${path} changed, a deny pattern reaches into it, and its commits are not here; fetch them with git submodule update --init --recursive`;
      return { code: "submodule_unseen", severity: "error", path, message };
    }),
    ...within
      .filter(({ path }) => scope.judge(path) === "denied" && isKnown(path))
      .map(({ path }): Finding => {
        return {
          code: "denied_change",
          severity: "error",
          path,
          message: `${path} changed in a submodule and is denied`,
        };
      }),
  ];
}

/** Only the project's own `counterfoil.json` is in force. One further up may refuse what that one lets through. */
async function rulesAbove({ source, rulesTree, changes, scope: own }: Compared): Promise<Finding[]> {
  const findings: Finding[] = [];
  const warn = (path: string, message: string) =>
    findings.push({ code: "rules_not_applied", severity: "warning", path, message });
  for (const folder of source.foldersAbove) {
    const file = `${folder}/counterfoil.json`;
    const bytes = await source.read(rulesTree, file);
    if (!bytes) continue;
    try {
      const { declare, deny } = parseConfig(bytes, file);
      const scope = createScope({ declare: own.declare ? null : declare, deny });
      for (const { path } of changes) {
        const judged = scope.judge(posix.relative(posix.join(source.dir, folder), posix.join(source.dir, path)));
        if (judged === "allowed") continue;
        warn(
          path,
          `${path} is ${judged} by ${file}, whose rules were not applied; to apply them, check from its folder`,
        );
      }
    } catch (error) {
      if (errorCode(error) !== "invalid_config" && errorCode(error) !== "invalid_pattern") throw error;
      warn(file, `the rules in ${file} were not applied, and are not valid`);
    }
  }
  return findings.slice(0, MAX_NAMED);
}
