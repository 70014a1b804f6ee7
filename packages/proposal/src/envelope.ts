import { type Finding, hasErrors, isCounterfoilError, jsonPointer } from "@counterfoil/core/internal";
import { unsafePathReason } from "@counterfoil/patch";
import { type JobEnvelope, jobEnvelopeSchema, parseDocument } from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { createMatcher, type Matcher } from "@counterfoil/scope/internal";

const DEFAULT_MAX_FILES = 16;
const ENV_FILE = /(^|\/)\.env(\.(?!example$|sample$|template$|dist$)[^/]+)?$/;

/** An envelope's terms, ready to judge by. */
export interface Terms {
  envelope: JobEnvelope;
  allows: Matcher;
  forbids: Matcher;
  maxFiles: number;
}

export interface ReadEnvelope {
  ok: boolean;
  /** Present whenever the shape is right, so that a proposal's faults can be listed along with the envelope's. */
  terms?: Terms;
  findings: Finding[];
}

export function readEnvelope(input: string | Uint8Array): ReadEnvelope {
  const parsed = parseDocument(jobEnvelopeSchema, input);
  if (!parsed.ok) return { ok: false, findings: parsed.findings.map(inEnvelope) };
  const envelope = parsed.value;
  const { allowlist, constraints: { must_not_touch: forbidden = [], max_files: maxFiles = DEFAULT_MAX_FILES } = {} } =
    envelope;
  const findings: Finding[] = [];
  const allows = matcherFor(allowlist, true, ["allowlist"], findings);
  const forbids = matcherFor(forbidden, false, ["constraints", "must_not_touch"], findings);
  findings.push(...termFindings(envelope, allows, forbids));
  return {
    ok: !hasErrors(findings),
    terms: { envelope, allows, forbids, maxFiles },
    findings: findings.map(inEnvelope),
  };
}

const inEnvelope = (finding: Finding): Finding => ({ ...finding, message: `envelope: ${finding.message}` });

export const withoutDotSlash = (path: string) => path.replace(/^(\.\/)+/, "");
export const isPattern = (entry: string) => /[*?{\\]|\/$/.test(entry.trim());

/** An entry always covers the path that it spells, even one such as `{{name}}/a` or `!a` that reads as a pattern. */
function matcherFor(entries: readonly string[], exact: boolean, place: string[], findings: Finding[]): Matcher {
  const spelled = new Set(entries.map(withoutDotSlash));
  const matchers = entries.flatMap((entry, index) => {
    try {
      return createMatcher([exact ? entry.replace(/^!/, "\\!") : entry], { exact });
    } catch (error) {
      if (!isCounterfoilError(error)) throw error;
      const isOddName = exact && unsafePathReason(entry) === undefined;
      if (!isOddName)
        findings.push({
          code: error.code,
          severity: "error",
          message: error.message,
          pointer: jsonPointer(...place, index),
        });
      return [];
    }
  });
  return (path) => spelled.has(path) || matchers.some((matches) => matches(path));
}

function* termFindings({ allowlist, task }: JobEnvelope, allows: Matcher, forbids: Matcher): Generator<Finding> {
  if (allowlist.every((entry) => entry.trim() === "")) {
    const message = "the allowlist is empty, so no patch could pass; list the paths that may change";
    yield { code: "empty_allowlist", severity: "error", message, pointer: "/allowlist" };
  }
  // By shape alone, so that the verdict is the same on every machine.
  if (createRedactor({ env: {} }).text(task) !== task) {
    const message = "the task holds what looks like a secret, and would send it to the model; take it out";
    yield { code: "secret_in_task", severity: "error", message, pointer: "/task" };
  }
  const named = allowlist.map((entry) => withoutDotSlash(entry.trim()));
  for (const path of new Set(forbids(".env") ? named : [".env", ...named])) {
    if (!ENV_FILE.test(path) || !allows(path)) continue;
    const advice = forbids(path) ? "must_not_touch still forbids it" : "add it to must_not_touch unless that is meant";
    const message = `the allowlist takes in ${path}, where secrets are kept; ${advice}`;
    yield { code: "env_allowlisted", severity: "warning", message, path, pointer: "/allowlist" };
  }
}
