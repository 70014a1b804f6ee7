// Groups the findings that need a person by what caused them, so that each cause is read once and accepted once.
import { groupBy, sha256Hex } from "@counterfoil/core/internal";
import { type Cause, needsAttention } from "@counterfoil/receipts/internal";
import { isAcceptableById } from "../codes.js";
import { causeOf, type Found } from "../rules/rule.js";
import { editInWords, gistOf, type TestEdit } from "./test-edits.js";

export interface Surroundings {
  editsOf(test: string | undefined): TestEdit[];
  /** For each of the findings that can be accepted. */
  marks: ReadonlyMap<Found, string>;
  /** For a test that went together with its code: that code, in words. */
  removedCode: ReadonlyMap<string, string>;
}

interface Origin {
  /** Equal for findings with one cause. */
  key: string;
  /** What follows "12 tests". */
  plural?: string;
}

/** Of the findings about one test, that with the earliest of these codes tells the cause. */
const TELLING_FIRST = ["test_vanished", "test_newly_skipped", "test_bent", "tests_weakened", "test_hollow"];
const SHOWN_BY_A_RUN = /^(original_test_fails|test_bent|test_broken|test_still_failing)$/;

const rankOf = ({ code }: Found) => (TELLING_FIRST.includes(code) ? TELLING_FIRST.indexOf(code) : TELLING_FIRST.length);

function originOf({ code, test = "", subject, message, mutant }: Found, around: Surroundings): Origin {
  const [edit] = around.editsOf(test);
  const inFile = subject?.file ? `of ${subject.file} ` : "";
  const sameWords = (plural: string) => ({ key: `${code} ${plural}`, plural });
  const words = edit && editInWords(edit);
  const byEdit = (what: string): Origin => {
    if (!edit || !words) return sameWords(inFile + what);
    const where = edit.kind === "snapshot" ? "their snapshots" : /^(data|helper)$/.test(edit.kind) ? edit.path : "each";
    const how = where === "each" ? `The edit is alike in each. In the first, ${words}` : `In ${where}, ${words}`;
    return { key: `${code} ${gistOf(edit)}`, plural: `${what}. ${how}` };
  };
  switch (code) {
    case "test_vanished": {
      const removed = around.removedCode.get(test);
      return sameWords(
        removed ? `were removed together with ${removed}, which only they ran` : `${inFile}no longer run`,
      );
    }
    case "test_newly_skipped":
      return sameWords(`${inFile}ran before the change, and are now skipped`);
    case "original_test_fails":
      return byEdit("have an old version that fails on the new code");
    case "test_bent":
      return byEdit("were failing, and pass only because the tests were edited");
    case "tests_weakened":
      return sameWords(`no longer catch this bug: ${mutant?.description} at ${mutant?.path}:${mutant?.line}`);
    case "test_broken":
    case "test_still_failing": {
      const when = code === "test_broken" ? "after" : "before and after";
      return sameWords(`fail ${when} the change${subject ? causeOf(subject) : ""}`);
    }
    default:
      return { key: `${code} ${message.replace(test, "")}` };
  }
}

function replayOf(findings: Found[]): Cause["replay"] {
  const shown =
    findings.find(({ mutant }) => mutant?.patch) ?? findings.slice(0, 1).find(({ code }) => SHOWN_BY_A_RUN.test(code));
  const { test, subject, mutant } = shown ?? {};
  if (!test && !mutant) return undefined;
  return {
    ...(test && { test }),
    ...(subject?.runner && subject.file && { file: subject.file }),
    ...(mutant && { mutant }),
  };
}

/** Errors first. Nothing in them is redacted yet. */
export function causesOf(findings: readonly Found[], around: Surroundings): Cause[] {
  const places = new Map(findings.map((finding, at) => [finding, at]));
  const open = findings.filter(needsAttention).sort((a, b) => rankOf(a) - rankOf(b));
  const keys = new Map<string, string>();
  const keyOf = (finding: Found): string => {
    const { code, test, subject } = finding;
    if (test === undefined) return `${places.get(finding)}`;
    if (!isAcceptableById(code)) return originOf(finding, around).key;
    // A file of old tests may not even load, once the code of its removed tests is gone.
    const shared = keys.get(`test ${test}`) ?? (subject?.group && keys.get(`removal ${subject.file}`));
    const key = shared ?? originOf(finding, around).key;
    keys.set(`test ${test}`, key);
    if (code === "test_vanished") keys.set(`removal ${subject?.file}`, key);
    return key;
  };
  const isError = (group: Found[]) => Number(group.some(({ severity }) => severity === "error"));
  const firstOf = (group: Found[]) => places.get(group[0] as Found) ?? 0;
  return [...groupBy(open, keyOf).values()]
    .sort((a, b) => isError(b) - isError(a) || firstOf(a) - firstOf(b))
    .map((group) => {
      const first = group[0] as Found;
      const count = group.filter(({ code }) => code === first.code).length;
      const { plural } = originOf(first, around);
      const several = plural ? `${count} tests ${plural}` : `${first.message}; and so for ${count - 1} more test(s)`;
      const marks = group.flatMap((finding) => around.marks.get(finding) ?? []);
      const names = marks.length > 0 ? marks : group.map(({ code, test, message }) => `${code} ${test ?? message}`);
      const replay = replayOf(group);
      const output = group.map((finding) => finding.output ?? finding.subject?.message).find(Boolean);
      return {
        id: sha256Hex(names.toSorted().join()).slice(0, 7),
        summary: count > 1 ? several : first.message,
        findings: group.map((finding) => places.get(finding) ?? 0),
        ...(group.every(({ isRaised }) => isRaised) && { only_strict: true }),
        ...(marks.length > 0 && { marks }),
        ...(output && { output }),
        ...(replay && { replay }),
      };
    });
}
