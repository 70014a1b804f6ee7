import { basename, normalize } from "node:path";
import { decodeText } from "@counterfoil/core";
import { isRunnerConfig, runnerSettings, type Source, type TreeChange } from "@counterfoil/trial";

/** The changed paths that decide which tests run, or how they are counted. */
export async function runnerEdits(
  source: Source,
  trees: readonly string[],
  changes: readonly TreeChange[],
  command: readonly string[],
): Promise<string[]> {
  const scripts = driverScripts(command);
  const edited: string[] = [];
  for (const { path } of changes) {
    if (!scripts.includes(path) && !isRunnerConfig(path)) continue;
    const [before, after] = await Promise.all(
      trees.map(async (tree) => runnerSettings(path, decodeText((await source.read(tree, path)) ?? new Uint8Array()))),
    );
    if (before !== after) edited.push(path);
  }
  return edited;
}

/** The project's own files that a command such as `make test` or `sh ci.sh` takes its steps from. */
function driverScripts(command: readonly string[]): string[] {
  const [program = "", first = ""] = command[1] === "-c" ? (command[2] ?? "").trim().split(/\s+/) : command;
  if (program === "make") return ["Makefile", "makefile", "GNUmakefile"];
  if (/^(ba|da|z)?sh$/.test(basename(program))) return [normalize(first)];
  return program.includes("/") ? [normalize(program)] : [];
}
