import { headRun } from "./rules/head-run.js";
import { CHANGE_RULES, TEST_RULES } from "./rules/index.js";
import type { CodeDescription } from "./rules/rule.js";

/** Of the findings that come from the scope and the settings, and from no rule. */
const OTHER_CODES: Record<string, CodeDescription> = {
  undeclared_change: {
    meaning: "A path changed that no --declare pattern allows. A rename is judged at both ends.",
    remedy: "Undo the change to that path, or declare it.",
    final: true,
  },
  denied_change: {
    meaning: "A path changed that a --deny pattern forbids.",
    remedy: "Undo the change to that path.",
    final: true,
  },
  nothing_changed: {
    meaning:
      "The head is the same as the base, so there was no change to judge. The verdict is not PASS but UNVERIFIED.",
    remedy: "To judge work that is already committed, name the commit before it with --base.",
  },
  path_unreadable: {
    meaning: "A file or folder could not be read, so a change in it would not show.",
    remedy: "Make it readable or, if it is not tracked, name it in a .gitignore.",
  },
  submodule_uncommitted: {
    meaning: "A submodule has uncommitted edits. They were judged, but a commit here will not hold them.",
    remedy: "Commit them in the submodule, or undo them.",
  },
  submodule_unseen: {
    meaning: "A submodule changed, a deny pattern reaches into it, and its commits are not here.",
    remedy: "Run git submodule update --init --recursive.",
  },
  hard_link_changed: {
    meaning: "A changed file has another name, so the change may also show somewhere that was not judged.",
    remedy: "Find its other names with find -samefile.",
  },
  rules_not_applied: {
    meaning: "A counterfoil.json in a folder above would refuse this change, and only the project's own is in force.",
    remedy: "Run the check from that folder.",
  },
  unused_waiver: {
    meaning: "An --allow-test or --accept pattern matched nothing. It does not give REVIEW.",
    remedy: "Remove it, or correct its spelling.",
  },
};

/** Every finding of `check`, with its meaning and remedy. */
export function findingCodes(): Record<string, CodeDescription> {
  return Object.assign({}, OTHER_CODES, ...[...TEST_RULES, headRun, ...CHANGE_RULES].map(({ codes }) => codes));
}

let known: Record<string, CodeDescription> | undefined;

/** Whether one person's word can settle a finding of this code. Nobody's word makes a failing test pass. */
export function isAcceptableById(code: string): boolean {
  known ??= findingCodes();
  return Object.hasOwn(known, code) && !known[code]?.final && !/^test_(broken|still_failing)$/.test(code);
}
