import type { Finding } from "./findings.js";
import { createLocator, duplicateKeys, type Locate, syntaxProblem } from "./json-source.js";
import { closingQuote } from "./json-tokens.js";
import { decodeText, encodingFault } from "./text.js";

const MAX_DEPTH = 100;

export type ParsedJson =
  | { ok: true; value: unknown /** The decoded source. */; text: string; locate: Locate }
  | { ok: false; findings: Finding[] };

/**
 * Reads JSON that every parser would read alike: no duplicate key, no number past a double, at most 100 levels.
 * The engine's parser does the work; positions are looked for only when there is a fault to place.
 */
export function parseJson(input: string | Uint8Array): ParsedJson {
  const text = decodeText(input);
  const fault = typeof input !== "string" && text.includes("\ufffd") ? encodingFault(input) : undefined;
  if (fault) return { ok: false, findings: [{ code: "invalid_json", severity: "error", ...fault, column: 1 }] };
  const { keys, tooDeep } = outline(text);
  if (tooDeep) {
    const message = `the JSON is nested deeper than the limit of ${MAX_DEPTH} levels`;
    return { ok: false, findings: [{ code: "too_deep", severity: "error", message, line: 1, column: 1 }] };
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { ok: false, findings: [syntaxProblem(text, error)] };
  }
  const survey: Survey = { keys: 0, overflows: [], trail: [] };
  surveyValue(value, survey);
  const locate = createLocator(text);
  const findings = survey.keys === keys ? [] : duplicateKeys(text);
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
  overflows: string[];
  trail: (string | number)[];
}

function surveyValue(value: unknown, survey: Survey): void {
  if (typeof value === "number" && !Number.isFinite(value)) survey.overflows.push(jsonPointer(...survey.trail));
  if (typeof value !== "object" || value === null) return;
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

/** In valid JSON, each colon outside a string follows one key. Depth is checked here, before any memory is spent. */
function outline(text: string): { keys: number; tooDeep: boolean } {
  let [keys, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === " ") continue;
    if (character === '"') at = closingQuote(text, at);
    else if (character === ":") keys++;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_DEPTH) return { keys, tooDeep: true };
  }
  return { keys, tooDeep: false };
}
