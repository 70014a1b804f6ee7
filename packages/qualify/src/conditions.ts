import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { makeScratchFolder } from "@counterfoil/core/internal";
import { prepareSandbox, type SandboxOptions } from "@counterfoil/exec";
import { createRedactor } from "@counterfoil/redact";
import type { Conditions } from "./model.js";

export interface CorpusOptions {
  /** The corpus's folder. */
  root: string;
}

export interface RunOptions extends CorpusOptions, SandboxOptions {
  /** A clone to use in place of the one that a task names. */
  dir?: string;
  /**
   * Runs every solution that passes beside the task's own fix, and not only one that may hold a special case.
   * Default: true, but false for a file of predictions, as it takes some seconds for each.
   */
  compare?: boolean;
  /** Stops the work, and removes its workspaces. The call then throws `interrupted`. */
  signal?: AbortSignal;
}

export function conditionsOf(options: RunOptions, protect?: { receipts?: string; key?: string }): Conditions {
  const { root, dir, signal, compare = true } = options;
  const confine = prepareSandbox(options, protect);
  const secrets = [root, protect?.receipts ?? []].flat();
  return {
    root,
    dir,
    signal,
    compare,
    confine,
    secrets,
    clones: new Map(),
    environments: new Map(),
    redactor: createRedactor({ env: process.env }),
  };
}

/** A new private folder, which the caller removes. */
export function scratchFolder({ scratch }: Pick<Conditions, "scratch">): string {
  return scratch === undefined ? makeScratchFolder("task") : mkdtempSync(join(scratch, "task-"));
}
