import { runInNewContext } from "node:vm";
import { errorCode, UsageError } from "@counterfoil/core/internal";
import type { Finder, Span } from "./spans.js";

const LONGEST_PATTERN = 1000;
const PROBE_MS = 500;
const MATCH_MS = 1000;

/** Finds matches of the user's regular expressions. Throws `invalid_pattern` for one that is broken or explosive. */
export function userPatterns(sources: string[]): Finder {
  const patterns = sources.map(compile);
  return (text) =>
    patterns.flatMap((pattern) => {
      const search = () =>
        Array.from(text.matchAll(pattern), ({ 0: found, index }): Span => [index, index + found.length]);
      // No probe foresees every slow input. Text that could not be searched in time is not shown.
      return within(MATCH_MS, search) ?? [[0, text.length] satisfies Span];
    });
}

function compile(source: string): RegExp {
  const refuse = (cause: string) =>
    new UsageError("invalid_pattern", `the redaction pattern /${source.slice(0, 80)}/ ${cause}`);
  if (source.length > LONGEST_PATTERN) throw refuse(`is longer than the limit of ${LONGEST_PATTERN} characters`);
  let pattern: RegExp;
  try {
    const body = source.replace(/^\(\?i\)/, "");
    pattern = new RegExp(body, `gm${body === source ? "" : "i"}${/\\p\{/i.test(body) ? "u" : ""}`);
  } catch (error) {
    throw refuse(`is not a regular expression: ${String(error).split(": ").at(-1)}`);
  }
  if (within(PROBE_MS, () => probes(pattern.source).map((probe) => probe.search(pattern))) === undefined) {
    throw refuse("can backtrack for seconds; avoid a repeat inside a repeat, and alternatives that overlap");
  }
  return pattern;
}

/** Near misses: text that follows the pattern up to some point, repeats itself there, and then fails. */
function probes(source: string): string[] {
  const stand: Record<string, string> = { d: "0", w: "a", s: " ", S: "a", D: "a", W: "-", b: "", B: "" };
  const sample = source
    .replace(/\[\^(?:\\.|[^\]\\])*\]/g, "a")
    .replace(/\[(\\.|[^\]\\])(?:\\.|[^\]\\])*\]/g, "$1")
    .replace(/\\(.)|\(\?<?[:=!]|\{[\d,]+\}|[()|*+?^$]/g, (_, escaped?: string) =>
      escaped ? (stand[escaped] ?? escaped) : "",
    );
  return [...sample].flatMap((_, at) =>
    [1, 2].map((size) => `${sample.slice(0, at)}${sample.slice(at, at + size).repeat(100)}\0`),
  );
}

/** A script's timeout is the one way to stop a running regular expression. */
function within<T>(milliseconds: number, work: () => T): T | undefined {
  try {
    return runInNewContext("work()", { work }, { timeout: milliseconds });
  } catch (error) {
    if (errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}
