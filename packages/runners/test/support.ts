import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import { repoRoot } from "#support";

export const PYTHON = "/usr/bin/python3";

const PACKAGES = {
  ava: ["packages/runners", "entrypoints/cli.mjs"],
  c8: ["packages/runners", "bin/c8.js"],
  tsx: ["packages/runners", "dist/cli.mjs"],
  "@playwright/test": ["packages/runners", "cli.js", "playwright"],
  jest: ["packages/runners", "bin/jest.js"],
  mocha: ["packages/runners", "bin/mocha.js"],
  tape: ["packages/runners", "bin/tape"],
  yarn: ["packages/runners", "bin/yarn.js"],
  pnpm: ["packages/runners", "bin/pnpm.cjs"],
  vue: ["packages/runners"],
  "@vitejs/plugin-vue": ["packages/runners"],
  svelte: ["packages/runners"],
  vitest: [".", "vitest.mjs"],
};

/** Gives a project the JavaScript runners, as if they were installed in it. */
export function installRunners(dir) {
  for (const folder of [".bin", "@playwright", "@vitejs"])
    mkdirSync(join(dir, "node_modules", folder), { recursive: true });
  for (const [name, [owner, program, command = name]] of Object.entries(PACKAGES)) {
    symlinkSync(realLocation(join(repoRoot, owner, "node_modules", name)), join(dir, "node_modules", name));
    if (program) symlinkSync(`../${name}/${program}`, join(dir, "node_modules/.bin", command));
  }
  return dir;
}

/** A project in memory, for what runs no process. */
export const treeOf = (files) => ({
  paths: Object.keys(files),
  read: async (path) => (path in files ? Buffer.from(files[path]) : undefined),
});
