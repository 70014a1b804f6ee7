import type { RepositoryTask } from "@counterfoil/receipts";
import { type Harness, harnessOf } from "@counterfoil/runners";
import type { Source, TestOptions } from "@counterfoil/trial";

/** How a task's tests are run. */
export type TestCommand = Pick<RepositoryTask, "command" | "setup" | "junit" | "timeout">;

export function testOptions({ command, setup, junit, timeout }: TestCommand): TestOptions {
  return { command, setup: setup ?? undefined, junit, timeout };
}

export async function harnessFor(source: Source, tree: string, { command, setup }: TestCommand): Promise<Harness> {
  return harnessOf(await source.files(tree), command, setup ?? undefined);
}
