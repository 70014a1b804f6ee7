import type { Finding } from "./findings.js";
import { createLocator, duplicateKeys, type Locate, syntaxProblem } from "./json-source.js";
import { decodeText } from "./text.js";

const MAX_DEPTH = 100;

export type ParsedJson =
  | { ok: true; value: unknown /** The decoded source. */; text: string; locate: Locate }
  | { ok: false; findings: Finding[] };

/**
 * Reads JSON that every parser would read alike: no duplicate key, no number past a double, at most 100 levels.
 * The engine's parser does the work; the slower one that knows positions runs only when there is a fault to place.
 */
export function parseJson(input: string | Uint8Array): ParsedJson {
  const text = typeof input === "string" ? input.replace(/^\ufeff/, "") : decodeText(input);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { ok: false, findings: [syntaxProblem(text, error)] };
  }
  const survey: Survey = { keys: 0, tooDeep: false, overflows: [], trail: [] };
  surveyValue(value, survey);
  if (survey.tooDeep) {
    const message = `the JSON is nested deeper than the limit of ${MAX_DEPTH} levels`;
    return { ok: false, findings: [{ code: "too_deep", severity: "error", message, line: 1, column: 1 }] };
  }
  const locate = createLocator(text);
  const findings = survey.keys === countKeys(text) ? [] : duplicateKeys(text);
  for (const pointer of survey.overflows) {
    const message = "the number is too large to represent";
    findings.push({ code: "number_out_of_range", severity: "error", message, pointer, ...locate(pointer) });
  }
  return findings.length > 0 ? { ok: false, findings } : { ok: true, value, text, locate };
}

/** The JSON Pointer (RFC 6901) for a run of keys and indexes. */
export function jsonPointer(...steps: (string | number)[]): string {
  return steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

interface Survey {
  keys: number;
  tooDeep: boolean;
  overflows: string[];
  trail: (string | number)[];
}

function surveyValue(value: unknown, survey: Survey): void {
  if (typeof value === "number" && !Number.isFinite(value)) survey.overflows.push(jsonPointer(...survey.trail));
  if (typeof value !== "object" || value === null) return;
  const depth = survey.trail.length;
  if (depth >= MAX_DEPTH) {
    survey.tooDeep = true;
    return;
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) surveyMember(index, value[index], survey);
    return;
  }
  for (const key in value) {
    survey.keys++;
    surveyMember(key, value[key as keyof object], survey);
  }
}

function surveyMember(step: string | number, value: unknown, survey: Survey): void {
  if (typeof value === "string" || Number.isFinite(value)) return;
  survey.trail.push(step);
  surveyValue(value, survey);
  survey.trail.pop();
}

const [QUOTE, COLON, BACKSLASH] = [34, 58, 92];

/** In valid JSON, each colon outside a string follows one key. */
function countKeys(text: string): number {
  let keys = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === COLON) keys++;
    else if (unit === QUOTE) at = closingQuote(text, at);
  }
  return keys;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); ; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}
