import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { asset } from "../assets.js";
import type { DriverRun } from "./run.js";

const TYPESCRIPT = /\.[cm]?ts$/;
/**
 * Node 20's public hooks start a second thread, which doubles the time of a small driver. That line of Node no longer
 * changes, so there we wrap its loader instead.
 */
const IN_THREAD = process.versions.node.startsWith("20.") ? ["--expose-internals"] : [];

/**
 * Strips the types of each distinct file once, and sets up in `folder` the hook that serves them to a driver.
 * A task with no TypeScript gets no hook, which would only slow it.
 */
export async function prepareTypeScript(
  folder: string,
  files: readonly (readonly [path: string, content: Buffer])[],
  driverSource: Buffer,
): Promise<Pick<DriverRun, "nodeOptions" | "reads">> {
  const typed = files.filter(([path]) => TYPESCRIPT.test(path));
  if (typed.length === 0 && !/\.[cm]?ts['"`?]/.test(driverSource.toString())) return { nodeOptions: [], reads: [] };
  const { stripTypes } = await import("./strip.js");
  const translations = [...new Set(typed.map(([, content]) => content.toString()))].flatMap((source) => {
    try {
      return [[source, stripTypes(source, "")]];
    } catch {
      // The hook will hit the same syntax error when the driver imports the file, and report it there.
      return [];
    }
  });
  const [hook, stripper] = [join(folder, "hook.cjs"), fileURLToPath(asset("generated/strip-types.cjs"))];
  mkdirSync(folder);
  copyFileSync(asset("generated/typescript-hook.cjs"), hook);
  writeFileSync(join(folder, "prepared.json"), JSON.stringify({ stripper, translations }));
  return { nodeOptions: [...IN_THREAD, "--require", hook], reads: [folder, dirname(stripper)] };
}
