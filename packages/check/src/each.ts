import { isCounterfoilError, UsageError } from "@counterfoil/core/internal";
import type { CheckReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { withSource } from "@counterfoil/trial";
import { checkChange } from "./check-change.js";
import type { CheckOptions } from "./options.js";

export interface EachOptions extends Omit<CheckOptions, "base" | "head" | "staged"> {
  /** `A..B`: the commits after A, up to B or else HEAD. A merge is judged as one change. */
  range: string;
  /** Called as the check of each commit starts. `number` counts from 1. */
  onCommit?(commit: { commit: string; subject: string }, number: number, total: number): void;
}

/** A commit with its receipt, or with the reason why it got no verdict. */
export type CheckedCommit = { commit: string; subject: string } & (
  | WrittenReceipt<CheckReceipt>
  | { error: { code: string; message: string } }
);

/** Judges each commit of a range against its first parent, oldest first. One commit's results serve as the next one's base. */
export async function checkEach({ range, onCommit, ...options }: EachOptions): Promise<CheckedCommit[]> {
  const [, from, to] = /^(.*[^.])\.\.(?!\.)(.*)$/.exec(range) ?? [];
  if (!from)
    throw new UsageError("usage", `"${range}" is no range of commits; write it as A..B, such as HEAD~20..HEAD`);
  const { dir = ".", signal } = options;
  const commits = await withSource({ dir, signal }, (source) => source.history().between(from, to || "HEAD"));
  if (commits.length === 0) throw new UsageError("usage", `there is no commit in ${range}; name the older end first`);

  const { text } = createRedactor();
  const checked: CheckedCommit[] = [];
  for (const [at, { commit, parent, subject }] of commits.entries()) {
    const named = { commit, subject: text(subject) };
    onCommit?.(named, at + 1, commits.length);
    try {
      checked.push({
        ...named,
        ...(await checkChange({ ...options, base: parent, head: commit })),
      });
    } catch (error) {
      if (!isCounterfoilError(error) || signal?.aborted) throw error;
      // A commit that cannot be tested must not stop the others. If all of them fail on a usage error, that is thrown.
      const isLast = at === commits.length - 1;
      if (isLast && error.name === "UsageError" && checked.every((each) => "error" in each)) throw error;
      checked.push({ ...named, error: { code: error.code, message: error.message } });
    }
  }
  return checked;
}
