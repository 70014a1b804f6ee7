import { redactArguments } from "./argv.js";
import { type Capture, createCapture } from "./capture.js";
import { placedSecrets } from "./contexts.js";
import { environmentValues } from "./environment.js";
import { keyBlocks } from "./key-blocks.js";
import { namedValues } from "./named-values.js";
import { type Finder, mask, type Span, throughStyling } from "./spans.js";
import { shapedTokens } from "./tokens.js";
import { userPatterns } from "./user-patterns.js";

export interface RedactorOptions {
  /** The values of its secret-named variables are masked wherever they appear. Default: `process.env`. */
  env?: Record<string, string | undefined>;
  /** JavaScript regular expressions, whose whole matches are masked. A leading `(?i)` ignores case. */
  patterns?: string[];
}

export interface Redactor {
  text(text: string): string;
  argv(list: readonly string[]): string[];
  /** Collects one stream in constant memory. The result does not depend on where its chunks split. */
  capture(): Capture;
}

/** Throws a `UsageError` with the code `invalid_pattern` for a pattern that is invalid or could take seconds. */
export function createRedactor({ env = process.env, patterns = [] }: RedactorOptions = {}): Redactor {
  const fromUser = userPatterns(patterns);
  let fromEnvironment: Finder | undefined;
  const find = (text: string): Span[] => {
    if (text === "") return [];
    fromEnvironment ??= environmentValues(env);
    const finders = [namedValues, placedSecrets, keyBlocks, shapedTokens, fromEnvironment, fromUser];
    return throughStyling(text, (plain) =>
      finders.flatMap((finder) => [...finder(plain)]).filter(([start, end]) => start < end),
    );
  };
  return {
    text: (text) => mask(text, find(text)),
    argv: (list) => redactArguments(list, find),
    capture: () => createCapture(find),
  };
}
