import { closestName, UsageError } from "@counterfoil/core/internal";
import type { Config } from "@counterfoil/receipts";
import { findingCodes } from "./codes.js";
import type { Acceptance, Policy, PolicyOptions } from "./policy.js";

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
export function acceptanceOf(text: string, fromConfig: boolean): Acceptance {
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
