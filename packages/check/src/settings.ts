import { UsageError } from "@counterfoil/core/internal";
import type { SandboxOptions } from "@counterfoil/exec";
import type { CheckReceipt, Config } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { createMatcher } from "@counterfoil/scope/internal";
import { settleSuite } from "@counterfoil/trial/internal";
import type { PolicyOptions } from "./policy.js";

/** How tests are run and judged. Each falls back on the base's `counterfoil.json`. */
export interface TrialOptions extends SandboxOptions, PolicyOptions {
  /** Patterns for tests and their data, in place of the usual ones. */
  tests?: readonly string[];
  /** Patterns for the JUnit XML that the command writes. */
  junit?: readonly string[];
  /** A shell line that prepares the workspace before each run. */
  setup?: string;
  /** Seconds for each run. Default: 1800. */
  timeout?: number;
  /** Tests to waive, by id or by whole parts of it. `*` stands for any text. */
  allowTests?: readonly string[];
  requireFix?: boolean;
  /** Makes errors of a failing original test and of an edit to the runner's configuration. */
  frozenTests?: boolean;
}

export type TrialSettings = CheckReceipt["settings"];
export type Role = CheckReceipt["runs"][number]["roles"][number];

export function settleTrial(options: TrialOptions, config: Config): TrialSettings {
  const suite = settleSuite(options, config);
  createMatcher(suite.tests);
  const waivers = [...(config["allow-test"] ?? []), ...(options.allowTests ?? [])].map((pattern) => pattern.trim());
  if (waivers.includes("")) throw new UsageError("invalid_pattern", "a pattern for the tests to waive is empty");
  return {
    ...suite,
    allow_test: waivers,
    require_fix: options.requireFix ?? config["require-fix"] ?? false,
    frozen_tests: options.frozenTests ?? config["frozen-tests"] ?? false,
  };
}

export function redactSettings(settings: TrialSettings, { text }: Redactor): TrialSettings {
  return { ...settings, setup: settings.setup && text(settings.setup), allow_test: settings.allow_test.map(text) };
}
