import { dirname, resolve } from "node:path";
import { hasErrors, printable } from "@counterfoil/core/internal";
import type { RunReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { type EditRefusal, type TurnTests, verdictLine } from "@counterfoil/run/internal";
import { NOT_ITS_DOING } from "./turn-check/verdict.js";

/** Some agents hand our words back as the next prompt, which must not pass for a new turn. */
export const SEND_BACK_OPENING = "Counterfoil: this turn ";

export const SETTINGS_HELD =
  "Counterfoil: settings changed in the middle of a turn. They could switch the hooks off, so they were not loaded.";

/** Claude Code cuts a reason at 10,000 characters, and our advice comes last. */
const LONGEST = { patterns: 700, errors: 3500, others: 1700 };

function listed(items: readonly string[], separator: string, longest = LONGEST.others): string {
  let length = 0;
  const shown = items
    .map((item) =>
      printable(item)
        .slice(0, Math.min(1000, longest / 2))
        .toWellFormed(),
    )
    .filter((item) => {
      length += item.length + separator.length;
      return length <= longest;
    });
  return [...shown, ...(shown.length < items.length ? [`and ${items.length - shown.length} more`] : [])].join(
    separator,
  );
}

function scopeInWords({ declare, deny }: RunReceipt["scope"]): string {
  const allowed =
    declare?.length === 0
      ? "No file may change."
      : declare && `You may change: ${listed(declare, ", ", LONGEST.patterns)}.`;
  return [allowed, deny.length > 0 && `You must not change: ${listed(deny, ", ", LONGEST.patterns)}.`]
    .filter(Boolean)
    .join(" ");
}

export function denialReason(refusals: EditRefusal[], scope: RunReceipt["scope"]): string {
  const named = refusals.map(
    ({ path, judgement }) => `${path} is ${judgement === "denied" ? "denied" : "not declared"}`,
  );
  return [
    `Counterfoil: ${listed(named, "; ")}.`,
    scopeInWords(scope),
    "Stay within that. If the task needs more, stop and ask the user to widen the scope; do not write it another way.",
  ].join(" ");
}

const BREACHES = ["undeclared_change", "denied_change", "changed_before_entry"];
const MAX_NAMES = 10;

/** A turn's receipt for one place. `root` is set for a worktree. */
export type JudgedTurn = WrittenReceipt<RunReceipt> & { root?: string; tests?: TurnTests };

const placeOf = ({ root }: JudgedTurn) => (root ? `in the worktree ${root}: ` : "");

/** `remedy` says how to get at the earlier bytes that a receipt has kept. */
export function sendBackReason(written: JudgedTurn[], remedy: (receiptPath: string) => string): string {
  const [scope, tests] = [scopeAdvice(written, remedy), testAdvice(written)];
  const fails = written.some(({ tests }) => hasErrors(tests?.findings ?? []));
  const fault =
    scope.length > 0 ? "went outside its scope." : fails ? "is not done: its check fails." : "needs a second look.";
  return [`${SEND_BACK_OPENING}${fault}`, ...scope, ...tests].join("\n");
}

function scopeAdvice(written: JudgedTurn[], remedy: (receiptPath: string) => string): string[] {
  const breachesIn = ({ receipt }: JudgedTurn) => receipt.findings.filter(({ code }) => BREACHES.includes(code));
  const breached = written.filter((each) => breachesIn(each).length > 0);
  if (!breached[0]) return [];
  const breaches = breached.flatMap((each) => breachesIn(each).map(({ message }) => `- ${placeOf(each)}${message}`));
  return [
    listed(breaches, "\n"),
    scopeInWords(breached[0].receipt.scope),
    "Put each path back as it was when the turn began.",
    ...breached.filter(({ receipt }) => receipt.settings.undoable).map(({ path }) => printable(remedy(path))),
    "If you did not make a change, or the task needs it, leave it and tell the user.",
  ];
}

/** One of each kind comes first, with what to do, so that a long run of one kind hides no other. */
function findingLines(written: JudgedTurn[], wanted: "error" | "warning"): string[] {
  const [firsts, others] = [new Map<string, string>(), [] as string[]];
  for (const each of written) {
    for (const { code, severity, message, hint } of each.tests?.findings ?? []) {
      if (severity !== wanted || NOT_ITS_DOING.includes(code)) continue;
      const line = `- [${code}] ${placeOf(each)}${message}`;
      if (firsts.has(code)) others.push(line.slice(0, 300).toWellFormed());
      else firsts.set(code, hint ? `${line} → ${hint}` : line);
    }
  }
  return [...firsts.values(), ...others];
}

function testAdvice(written: JudgedTurn[]): string[] {
  const [errors, warnings] = [findingLines(written, "error"), findingLines(written, "warning")];
  const receipts = written.flatMap(({ path, tests }) => (tests?.receipt ? resolve(dirname(path), tests.receipt) : []));
  const fix =
    "Fix the code, so that the tests pass as they were written. Do not skip, delete or weaken a test to get past this. If the task needs what you did, or you cannot fix it, tell the user plainly.";
  const explain = "Fix each of these or, if it is right as it is, tell the user why. They will be shown this list.";
  return [
    ...(errors.length > 0 ? [listed(errors, "\n", LONGEST.errors), fix] : []),
    ...(warnings.length > 0 ? ["For review:", listed(warnings, "\n"), explain] : []),
    ...(errors[0] || warnings[0] ? receipts.slice(0, 2).map((path) => `The whole check is in ${printable(path)}`) : []),
  ];
}

export const betweenTurnsNotice = (paths: string[]) =>
  `Counterfoil: since the last turn, you or a process that it left running changed ${listed(paths, ", ", LONGEST.patterns)}. No turn's check covers that; counterfoil check does.`;

/** What a turn can do that neither a scope nor a test would show. */
const OUTSIDE_ANY_SCOPE = ["packages_edited", "ref_destroyed"];

/** What the user is to be told of a turn that is over. Empty if all is well. */
export function noticeLines(judged: JudgedTurn): string[] {
  const { receipt, path, tests } = judged;
  const warnings = [
    ...(tests?.findings ?? []).filter(({ severity }) => severity === "warning"),
    ...receipt.findings.filter(({ code }) => OUTSIDE_ANY_SCOPE.includes(code)),
  ];
  const fails = receipt.status === "fail";
  if (!fails && warnings.length === 0) return [];
  const headline = fails
    ? `[FAIL] ${verdictLine(receipt, MAX_NAMES)}`
    : `[REVIEW] ${warnings.length} finding(s) to read`;
  const shared = receipt.limitations.filter(({ code }) => code === "folder_shared");
  const list = [...shared, ...warnings].map(({ code, message }) => `- ${message} [${code}]`);
  return [
    `Counterfoil: ${placeOf(judged)}${printable(headline).slice(0, LONGEST.others)}. See ${printable(path)}`,
    ...(list[0] ? [listed(list, "\n")] : []),
  ];
}
