import type { Finding } from "@counterfoil/core";
import { isCaught } from "@counterfoil/experiment/internal";
import type { SyntaxNode } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { ChangedFile } from "../../reading/change.js";
import type { Context } from "../experiment.js";

/** A shortcut, with the ids of the tests that pass only through it. They do not count as fixed. */
export interface Unearned {
  finding: Finding;
  tests: string[];
}

export interface Case extends Context {
  /** The tests that the change makes pass without touching them: those that its author had to satisfy. */
  demanded: TestResult[];
}

/** Each suspect costs a run in a new process. */
export const MAX_SUSPECTS = 8;

/** Those of the tests that fail once a stretch of a file has other text. */
export async function failingWith(
  { experiment, now }: Context,
  tests: readonly TestResult[],
  { path, now: source }: ChangedFile,
  { start, end }: Pick<SyntaxNode, "start" | "end">,
  replacement: string,
): Promise<string[]> {
  const text = source?.text ?? "";
  const texts = { [path]: text.slice(0, start) + replacement + text.slice(end) };
  const proof = tests.length > 0 && (await experiment.confirm(now, { texts }, tests));
  return proof && isCaught(proof) ? proof.catchers.map(({ id }) => id) : [];
}

export const named = (ids: string[]) =>
  ids.slice(0, 3).join(", ") + (ids.length > 3 ? ` and ${ids.length - 3} more` : "");
