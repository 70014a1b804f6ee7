import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isJsonObject, parseJson } from "@counterfoil/core/internal";

const TAIL_BYTES = 1024 * 1024;

/** Copilot CLI's stop event does not hold the last message; the log of its session does. */
export function lastMessageIn(transcript: string): string | undefined {
  for (const line of tailOf(transcript).split("\n").reverse()) {
    const parsed = line.includes('"assistant.message"') ? parseJson(line) : undefined;
    const entry = parsed?.ok && isJsonObject(parsed.value) ? parsed.value : {};
    if (entry.type !== "assistant.message" || entry.agentId !== undefined || !isJsonObject(entry.data)) continue;
    return typeof entry.data.content === "string" ? entry.data.content : undefined;
  }
  return undefined;
}

function tailOf(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const tail = Buffer.alloc(TAIL_BYTES);
    return tail.toString(
      "utf8",
      0,
      readSync(file, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(file).size - TAIL_BYTES)),
    );
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
