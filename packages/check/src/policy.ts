import { closestName, UsageError } from "@counterfoil/core";
import type { Config } from "@counterfoil/receipts";
import { findingCodes } from "./codes.js";

export interface PolicyOptions {
  /** Makes errors of the warnings that would give REVIEW. */
  strict?: boolean;
  /** Findings to accept, each as `CODE` or `CODE:PATTERN`. It adds to the list in `counterfoil.json`. */
  accept?: readonly string[];
  /** Uses no cached results. */
  fresh?: boolean;
  /** Seconds for planting mutants. 0 plants none. `strict` implies a budget that suits the suite. */
  mutate?: number;
  /** No mutant is tried after this time, in milliseconds since 1970. */
  endsAt?: number;
}

export interface Acceptance {
  /** As it was written. */
  text: string;
  code: string;
  pattern?: string;
  /** It comes from `counterfoil.json`, so there is no warning if this change does not need it. */
  fromConfig: boolean;
}

/** How findings are weighed. */
export interface Policy {
  strict: boolean;
  accept: Acceptance[];
  fresh: boolean;
  mutate?: number;
  endsAt?: number;
  /** The author of a pull request may accept its findings. */
  loneMaintainer?: boolean;
  /** The `allow-test` patterns that come from `counterfoil.json`. */
  configWaivers: readonly string[];
}

/** Throws a `UsageError` for a code that is unknown, or cannot be accepted. */
export function settlePolicy(options: PolicyOptions, config: Config): Policy {
  const listed = (texts: readonly string[] = [], fromConfig: boolean) =>
    texts.map((text) => acceptanceOf(text.trim(), fromConfig));
  return {
    strict: options.strict ?? config.strict ?? false,
    accept: [...listed(config.accept, true), ...listed(options.accept, false)],
    fresh: options.fresh ?? config.fresh ?? false,
    mutate: options.mutate ?? config.mutate,
    endsAt: options.endsAt,
    loneMaintainer: config["lone-maintainer"],
    configWaivers: config["allow-test"]?.map((pattern) => pattern.trim()) ?? [],
  };
}

function acceptanceOf(text: string, fromConfig: boolean): Acceptance {
  const [, code = "", pattern] = /^([^:]*?)\s*(?::\s*(.*))?$/s.exec(text) ?? [];
  const refusal = (cause: string) =>
    new UsageError(
      fromConfig ? "invalid_config" : "usage",
      `${fromConfig ? "counterfoil.json " : ""}cannot accept "${text}": ${cause}`,
    );
  const codes = findingCodes();
  if (!Object.hasOwn(codes, code)) {
    const closest = closestName(code, Object.keys(codes));
    throw refusal(`no finding has that code${closest ? `; did you mean ${closest}?` : ""}`);
  }
  if (codes[code]?.final) throw refusal(`${code} always fails a check. ${codes[code]?.remedy}`);
  if (pattern === "") throw refusal("the pattern after the colon is empty");
  return { text, code, pattern, fromConfig };
}
