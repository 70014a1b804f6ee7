import { type MemberNode, parse, type ValueNode } from "@humanwhocodes/momoa";
import type { Finding } from "./findings.js";

/** Where the value at a JSON Pointer stands or, if it is absent, its nearest parent. A member stands at its key. */
export type Locate = (pointer: string) => { line: number; column: number };

const keyOf = ({ name }: MemberNode) => (name.type === "String" ? name.value : name.name);
const startOf = ({ loc }: ValueNode | MemberNode) => ({ line: loc.start.line, column: loc.start.column });

export function createLocator(text: string): Locate {
  let root: ValueNode | undefined;
  return (pointer) => {
    root ??= parse(text).body;
    let node = root;
    let position = startOf(node);
    for (const escaped of pointer.split("/").slice(1)) {
      const step = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
      const member = node.type === "Object" ? node.members.find((each) => keyOf(each) === step) : undefined;
      const next = node.type === "Array" ? node.elements[Number(step)]?.value : member?.value;
      if (!next) break;
      position = startOf(member ?? next);
      node = next;
    }
    return position;
  };
}

export function duplicateKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  const visit = (node: ValueNode): void => {
    if (node.type === "Array") for (const element of node.elements) visit(element.value);
    if (node.type !== "Object") return;
    const firstLines = new Map<string, number>();
    for (const member of node.members) {
      const key = keyOf(member);
      const first = firstLines.get(key);
      if (first === undefined) firstLines.set(key, member.loc.start.line);
      else {
        const message = `the key ${JSON.stringify(key)} is already used on line ${first}; keep one of them`;
        findings.push({ code: "duplicate_key", severity: "error", message, ...startOf(member) });
      }
      visit(member.value);
    }
  };
  try {
    visit(parse(text).body);
  } catch {
    // Only a value that a repeated key hides can still be deep enough to overflow the stack.
    findings.push({ code: "duplicate_key", severity: "error", message: "a key is used twice", line: 1, column: 1 });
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
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const position = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  return { code: "invalid_json", severity: "error", message: syntaxCause(text, offset, length), ...position };
}

function faultOffset(text: string): number {
  try {
    parse(text);
  } catch (error) {
    if (error instanceof Error && "offset" in error && typeof error.offset === "number") return error.offset;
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
