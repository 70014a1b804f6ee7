import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { couldNot } from "@counterfoil/core/internal";
import { printLines } from "./output.js";

/** Named here too, so that a command with nothing to recover loads nothing for it. */
const LEFT_BY_PROMOTION = [".counterfoil-promote", ".counterfoil-promote.lock"];

/** Before any command looks at a project, a promotion that was killed there is reversed. */
export async function recoverPromotions(dir: unknown): Promise<void> {
  for (const folder of foldersAround(typeof dir === "string" ? dir : ".")) {
    if (!LEFT_BY_PROMOTION.some((name) => existsSync(join(folder, name)))) continue;
    const { recoverPromotion } = await import("@counterfoil/proposal");
    const recovery = await recoverPromotion(folder).catch((error: unknown) => {
      // The command must still run, or a planted folder would keep work from being judged.
      printLines("stderr", [`counterfoil: ${couldNot("reverse a promotion", error).message}`]);
    });
    if (!recovery) continue;
    printLines("stderr", [
      `counterfoil: reversed a promotion that was cut short in ${folder}`,
      ...recovery.restored.map((path) => `  put back: ${path}`),
      ...recovery.edited.map((path) => `  left as it is, since it has been edited since: ${path}`),
    ]);
  }
}

/** The folder itself, and those above it as far as a repository's top. */
function foldersAround(dir: string): string[] {
  const folders: string[] = [];
  try {
    for (let folder = resolve(dir); folder !== folders.at(-1); folder = dirname(folder)) {
      folders.push(folder);
      if (existsSync(join(folder, ".git"))) return folders;
    }
  } catch {
    // The current directory is gone.
  }
  return folders.slice(0, 1);
}
