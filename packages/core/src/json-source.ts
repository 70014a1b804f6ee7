import type { Finding } from "./findings.js";
import { positionsIn, stringAt, type Token, tokens } from "./json-tokens.js";

/** Where the value at a JSON Pointer stands or, if it is absent, its nearest parent. A member stands at its key. */
export type Locate = (pointer: string) => { line: number; column: number };

/** The offsets at which a member is shown, and at which its value begins. */
type Member = [shown: number, value: number];

/** Only the objects and arrays that a pointer passes through are indexed, so a large document stays cheap. */
export function createLocator(text: string): Locate {
  const indexed = new Map<number, Map<string, Member>>();
  let positionOf: ReturnType<typeof positionsIn> | undefined;
  return (pointer) => {
    let value = text.search(/\S/);
    let shown = value;
    for (const step of pointer.split("/").slice(1)) {
      const members = indexed.get(value) ?? membersAt(text, value);
      indexed.set(value, members);
      const member = members.get(step.replaceAll("~1", "/").replaceAll("~0", "~"));
      if (!member) break;
      [shown, value] = member;
    }
    positionOf ??= positionsIn(text);
    return positionOf(shown);
  };
}

function membersAt(text: string, opening: number): Map<string, Member> {
  const members = new Map<string, Member>();
  const isArray = text[opening] === "[";
  if (!isArray && text[opening] !== "{") return members;
  let key: Token | undefined;
  let depth = 0;
  for (const token of tokens(text, opening + 1)) {
    const { mark, start } = token;
    if (mark === "]" || mark === "}") {
      if (depth-- === 0) break;
    } else if (depth === 0 && mark !== "," && mark !== ":") {
      if (isArray) members.set(String(members.size), [start, start]);
      else if (key) members.set(stringAt(text, key), [key.start, start]);
      key = key ? undefined : token;
    }
    if (mark === "[" || mark === "{") depth++;
  }
  return members;
}

export function duplicateKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  const positionOf = positionsIn(text);
  const open: Map<string, number>[] = [];
  let previous: Token | undefined;
  for (const token of tokens(text)) {
    if (token.mark === "{") open.push(new Map());
    else if (token.mark === "}") open.pop();
    else if (token.mark === ":" && previous) {
      const key = stringAt(text, previous);
      const first = open.at(-1)?.get(key);
      if (first === undefined) open.at(-1)?.set(key, previous.start);
      else {
        const message = `the key ${JSON.stringify(key)} is already used on line ${positionOf(first).line}; keep one of them`;
        findings.push({ code: "duplicate_key", severity: "error", message, ...positionOf(previous.start) });
      }
    }
    previous = token;
  }
  return findings;
}

/** Describes text that `JSON.parse` refused, without quoting it, since it may hold a secret. */
export function syntaxProblem(text: string, engineError: unknown): Finding {
  const length = text.trimEnd().length;
  const engineMessage = engineError instanceof Error ? engineError.message : "";
  const stated = /at position (\d+)/.exec(engineMessage)?.[1];
  const endsEarly = /end of JSON|Unterminated string/.test(engineMessage);
  const offset = Math.min(length, endsEarly ? length : stated ? Number(stated) : faultOffset(text));
  return {
    code: "invalid_json",
    severity: "error",
    message: syntaxCause(text, offset, length),
    ...positionsIn(text)(offset),
  };
}

/** The engine gives no position for a token that stands where a value should, and is none. */
function faultOffset(text: string): number {
  let previous = ":";
  for (const { mark, start, end } of tokens(text)) {
    const isValue = /["[{\d-]/.test(mark) || /^(?:true|false|null)$/.test(text.slice(start, end));
    if (!isValue && ":,[".includes(previous) && previous + mark !== "[]") return start;
    previous = mark;
  }
  return 0;
}

function syntaxCause(text: string, offset: number, length: number): string {
  if (length === 0) return "the file is empty; expected JSON";
  if (offset >= length) return "the JSON ends too early; the file may be truncated";
  const rest = text.slice(offset, offset + 3);
  if (/^(```|~~~)/.test(rest)) return "the JSON is inside a Markdown code fence; remove the fence lines";
  if (/^(\/[/*]|#)/.test(rest)) return "JSON has no comments; remove this one";
  if (/^['‘’“”]/.test(rest)) return 'JSON strings need straight double quotes (")';
  if (/^[\]}]/.test(rest) && text.slice(0, offset).trimEnd().endsWith(",")) {
    return "JSON allows no comma before a closing bracket; remove it";
  }
  if (/^[\r\n\t]/.test(rest)) return "a JSON string cannot hold a raw line break or tab; write \\n or \\t";
  return `not valid JSON: unexpected ${JSON.stringify(rest[0])}`;
}
