// package.json, and the package managers that run its scripts.
import { isJsonObject, parseJson } from "@counterfoil/core/internal";
import { LOCKS } from "package-manager-detector/constants";
import type { Detection, Tree } from "../runner.js";

export type Manifest = Record<string, unknown>;

/** Undefined if it is no JSON object. An absent or empty file is an empty manifest. */
export function parseManifest(content: string | Uint8Array | undefined): Manifest | undefined {
  const parsed = parseJson(content?.length ? content : "{}");
  return parsed.ok && isJsonObject(parsed.value) ? parsed.value : undefined;
}

export const readManifest = async (tree: Tree, path = "package.json") => parseManifest(await tree.read(path)) ?? {};

export function scriptsOf({ scripts }: Manifest): Map<string, string> {
  return new Map(Object.entries(isJsonObject(scripts) ? scripts : {}).map(([name, line]) => [name, String(line)]));
}

/** `npm init` writes a test script that only fails. */
export const hasTestScript = (manifest: Manifest) =>
  !/^\s*$|no test specified/.test(scriptsOf(manifest).get("test") ?? "");

export function packageManagerOf({ paths }: Tree, { packageManager }: Manifest): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1];
  const locked = Object.entries(LOCKS).find(([file, name]) => /^(pnpm|yarn|bun)$/.test(name) && paths.includes(file));
  return declared ?? locked?.[1] ?? "npm";
}

/** For a project that depends on a runner, and has no test script. */
export async function byDependency(tree: Tree, name: string, ...args: string[]): Promise<Detection | undefined> {
  const { dependencies, devDependencies } = await readManifest(tree);
  if (![dependencies, devDependencies].some((list) => isJsonObject(list) && name in list)) return undefined;
  return { command: [`node_modules/.bin/${name}`, ...args], because: `package.json depends on ${name}` };
}

const IN_EVERY_PACKAGE: Record<string, string[]> = {
  npm: ["npm", "test", "--workspaces", "--if-present"],
  pnpm: ["pnpm", "--recursive", "--no-bail", "test"],
  yarn: ["npm", "test", "--workspaces", "--if-present"],
  bun: ["bun", "run", "--filter=*", "test"],
};

export async function byTestScript(tree: Tree): Promise<Detection | undefined> {
  const manifest = await readManifest(tree);
  const manager = packageManagerOf(tree, manifest);
  // `bun test` would start Bun's own runner.
  const command = manager === "bun" ? ["bun", "run", "test"] : [manager, "test"];
  if (hasTestScript(manifest)) return { command, because: "package.json has a test script" };
  const inEvery = IN_EVERY_PACKAGE[manager];
  if (!inEvery || !(manifest.workspaces || tree.paths.includes("pnpm-workspace.yaml"))) return undefined;
  for (const path of tree.paths.filter((each) => each.endsWith("/package.json"))) {
    if (hasTestScript(await readManifest(tree, path)))
      return { command: inEvery, because: "the workspace's packages have test scripts" };
  }
  return undefined;
}
