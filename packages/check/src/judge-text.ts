import type { Finding } from "@counterfoil/core";
import type { Config } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { createMatcher } from "@counterfoil/scope/internal";
import { type ChangedText, type Head, parseSides } from "./reading/change.js";
import { readChange } from "./reading/index.js";
import { secretMasker } from "./reading/quoted-secrets.js";
import { redactFinding } from "./records.js";
import { settleTrial } from "./settings.js";
import { settlePolicy } from "./settle-policy.js";
import { Weigher } from "./weighing.js";

/** These rules look at one line at a time, so they need no more of a file than a patch shows. */
const BY_LINE = ["secret_added", "hidden_unicode"];

export interface TextChange extends Omit<Head, "isTest"> {
  /** With `isExcerpt`, only the changed lines and a few around them are known, each at its own line number. */
  files: (Pick<ChangedText, "path" | "before" | "after"> & { isExcerpt?: boolean })[];
}

/** Applies the rules that read a change, to one that is given as text. It runs nothing. The findings are redacted. */
export async function judgeText({ files: given, ...head }: TextChange, config: Config): Promise<Finding[]> {
  const isTest = createMatcher(settleTrial({}, config).tests);
  const texts = given.map((file) => ({ ...file, isTest: isTest(file.path) }));
  const files = await Promise.all(texts.map((file) => (file.isExcerpt ? file : parseSides(file))));
  const excerpts = new Set<string | undefined>(given.flatMap(({ path, isExcerpt }) => (isExcerpt ? path : [])));
  const { findings } = await readChange({ files, head: { ...head, isTest } });
  const [mask, redactor] = [secretMasker(files), createRedactor({ patterns: config.redact })];
  return new Weigher([], settlePolicy({}, config))
    .weigh(findings.filter(({ code, path }) => !excerpts.has(path) || BY_LINE.includes(code)))
    .map(({ isRaised, ...finding }) => redactFinding({ ...finding, message: mask(finding.message) }, redactor));
}
