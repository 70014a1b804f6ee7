import type { SandboxOptions } from "@counterfoil/exec";
import type { Config, RepositoryTask } from "@counterfoil/receipts/internal";
import { detectTestCommand, type Harness, harnessOf } from "@counterfoil/runners";
import type { Source, TestOptions } from "@counterfoil/trial/internal";
import { Refusal } from "../model.js";

/** How a task's tests are run. */
export type TestCommand = Pick<RepositoryTask, "command" | "setup" | "junit" | "timeout">;

/** How tasks are to be made. Each falls back on the project's `counterfoil.json`. */
export interface MakingOptions extends SandboxOptions {
  root: string;
  /** The project's folder in a clone. Default: the current one. */
  dir?: string;
  /** Default: the one that `check` would find. */
  command?: readonly string[];
  setup?: string;
  junit?: readonly string[];
  tests?: readonly string[];
  timeout?: number;
  signal?: AbortSignal;
}

export function testCommand(command: readonly string[], { setup, junit, timeout }: Omit<TestCommand, "command">) {
  return { command: [...command], setup, junit, timeout } satisfies TestCommand;
}

/** The command that the project's settings name, or else the one that this tree's files point to. */
export async function findCommand(source: Source, tree: string, config: Config): Promise<readonly string[]> {
  const command = config.test ?? (await detectTestCommand(await source.files(tree)))?.command;
  if (command) return command;
  throw Refusal.because("no_test_command", "no test command was found; give one after --");
}

export function testOptions({ command, setup, junit, timeout }: TestCommand): TestOptions {
  return { command, setup: setup ?? undefined, junit, timeout };
}

export async function harnessFor(source: Source, tree: string, { command, setup }: TestCommand): Promise<Harness> {
  return harnessOf(await source.files(tree), command, setup ?? undefined);
}
