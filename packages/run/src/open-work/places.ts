// A turn works in the watched folder, and perhaps in git worktrees of it. Each place has a baseline of its own.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import type { Snapshot } from "@counterfoil/snapshot";
import { snapshotUnder } from "../observe.js";
import { storeBaseline } from "./baselines.js";
import { slotsOf, workFolder } from "./records.js";
import type { TurnRecord } from "./turn-rules.js";
import type { TestedFolder, TurnTester } from "./turn-tester.js";
import { madeFrom, type Worktree } from "./worktrees.js";

export type Entered = NonNullable<TurnRecord["turn"]["worktrees"]>[number];

type Context = Pick<TurnRecord, "root" | "rules" | "turn">;

const treesFolder = (root: string) => join(workFolder(root), "trees");

/** Drops the trees that earlier sessions kept, unless a turn that was set aside needs them. The caller holds the lock. */
export function dropKeptTrees(root: string): void {
  const hasAside = slotsOf(root).some((slot) => slot.startsWith("turn-"));
  if (!hasAside) rmSync(treesFolder(root), { recursive: true, force: true });
}

export function testedFolder({ root: home, rules, turn }: Context, { root, digest }: Snapshot): TestedFolder {
  const store = join(treesFolder(home), sha256Hex(root).slice(0, 16));
  return { root, digest, store, rules, config: turn.check_config ?? {} };
}

type Since = Parameters<TurnTester["begin"]>[1];

export async function beginTests(context: Context, snapshot: Snapshot, since: Since, tester?: TurnTester) {
  return context.turn.check_config && tester?.begin(testedFolder(context, snapshot), since);
}

/** Takes a worktree's baseline. The caller holds the lock, and records the result. */
export async function watchWorktree(context: Context, root: string, since: Since, tester?: TurnTester) {
  const snapshot = await snapshotUnder(root, context.rules);
  const tests = await beginTests(context, snapshot, since, tester);
  const baseline = storeBaseline(context.root, snapshot, context.rules);
  return { root, baseline, made_from: since.madeFrom ?? null, tests } satisfies Entered;
}

/** The turn's worktrees, with those of `found` that are new to it. */
export async function withEntered(record: TurnRecord, found: Worktree[], tester?: TurnTester): Promise<Entered[]> {
  const entered = [...(record.turn.worktrees ?? [])];
  for (const worktree of found) {
    if (entered.some(({ root }) => root === worktree.root) || !existsSync(worktree.root)) continue;
    const since = { madeFrom: madeFrom(worktree, record.started_at) };
    entered.push(await watchWorktree(record, worktree.root, since, tester));
  }
  return entered;
}
