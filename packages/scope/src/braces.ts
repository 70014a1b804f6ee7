import { refusal } from "./refusal.js";

const MAX_EXPANSIONS = 1024;

/** Splits flag values on the commas outside braces, trims each part, and drops the empty ones. */
export function splitPatterns(values: readonly string[]): string[] {
  return values
    .flatMap(splitOutsideBraces)
    .map(trimPattern)
    .filter((part) => part !== "");
}

/** A space that a backslash protects stays. */
export function trimPattern(pattern: string): string {
  const trimmed = pattern.trim();
  let backslashes = 0;
  while (trimmed.at(-1 - backslashes) === "\\") backslashes++;
  return backslashes % 2 === 0 ? trimmed : pattern.trimStart().slice(0, trimmed.length + 1);
}

/** Every spelling that `{a,b}` groups allow. Braces with no comma between them, as in `{{name}}`, are ordinary. */
export function expandBraces(pattern: string): string[] {
  const expand = (text: string): string[] => {
    const group = firstGroup(text, pattern);
    if (!group) return [text];
    const choices = splitOutsideBraces(text.slice(group.open + 1, group.close));
    const middles = choices.flatMap(expand).map((each) => (choices.length > 1 ? each : `{${each}}`));
    const tails = expand(text.slice(group.close + 1));
    if (middles.length * tails.length > MAX_EXPANSIONS) {
      throw refusal(pattern, `stands for more than the limit of ${MAX_EXPANSIONS} patterns; use a wildcard`);
    }
    return middles.flatMap((middle) => tails.map((tail) => text.slice(0, group.open) + middle + tail));
  };
  return expand(pattern);
}

function* punctuation(text: string): Generator<{ mark: string; at: number; depth: number }> {
  let depth = 0;
  for (const { 0: mark, index: at } of text.matchAll(/\\.|[{},]/gs)) {
    if (mark === "{") depth++;
    if (mark.length === 1) yield { mark, at, depth };
    if (mark === "}" && depth > 0) depth--;
  }
}

function splitOutsideBraces(text: string): string[] {
  const commas = [...punctuation(text)].filter(({ mark, depth }) => mark === "," && depth === 0).map(({ at }) => at);
  return [-1, ...commas].map((comma, index) => text.slice(comma + 1, commas[index]));
}

function firstGroup(text: string, pattern: string): { open: number; close: number } | undefined {
  let open: number | undefined;
  for (const { mark, at, depth } of punctuation(text)) {
    if (mark === "{") open ??= at;
    if (mark === "}" && depth === 1 && open !== undefined) return { open, close: at };
  }
  if (open !== undefined) throw refusal(pattern, "has a { that is never closed; write \\{ for the character itself");
  return undefined;
}
