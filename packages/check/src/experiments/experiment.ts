import type { Finding } from "@counterfoil/core";
import type { Experiment, Side } from "@counterfoil/experiment/internal";
import type { Mutant } from "@counterfoil/mutate";
import { definitionsOf, type SourceFile } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import type { Found } from "../rules/rule.js";
import type { Definition } from "./edited-test.js";

export type TestFinding = Finding & Pick<Found, "test" | "mutant" | "output">;
/** What each policy works with. */
export interface Context {
  evidence: Evidence;
  experiment: Experiment;
  /** The tests after the change and before it, both on the changed code. */
  now: Side;
  old: Side;
  /** Those of `now` that the change adds or edits. */
  touched: TestResult[];
}

export const describeMutant = ({ description, path, line }: Mutant) => `${description} at ${path}:${line}`;

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\d_]+/gu) ?? [];

const matches = new WeakMap<SourceFile, Map<string, Definition[]>>();

/** The definitions that a result may come from: as itself, as a row of a table, or as a subtest with no source of its own. */
export function originsOf({ file, names = [], group }: TestResult, source: SourceFile): Definition[] {
  if (file !== source.path || group) return [];
  const known = matches.get(source) ?? new Map<string, Definition[]>();
  const key = names.join("\0");
  const found = known.get(key) ?? (definitionsOf(source.tests, names).map((each) => each.definition) as Definition[]);
  matches.set(source, known.set(key, found));
  return found;
}

export const comesFrom = (result: TestResult, source: SourceFile, definition: Definition): boolean =>
  originsOf(result, source).includes(definition);
