// Finds the command that a project's own developers would type.
import { dirname } from "node:path";
import { commandLine } from "@counterfoil/core";
import { RUNNERS, runnerNamed } from "./registry.js";
import type { Detection, Tree } from "./runner.js";
import { readText, subtree } from "./tree.js";
import { MAKEFILES, readMakefile } from "./wrappers/make.js";
import { hasTestScript, packageManagerOf, readManifest } from "./wrappers/manifest.js";
import { followCommand } from "./wrappers/steps.js";

const PROJECT_FILE =
  /^([^/]+\/){1,2}(package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;
/** Folders whose projects are not the one under test. */
const ASIDE =
  /(^|\/)([._]\w*|(example|sample|demo|fixture|template|bench(mark)?|doc|test|script|tool)s?|benches|testdata|vendor|third[_-]party|node_modules|e2e|fuzz|website)\//i;

const IN_EVERY_PACKAGE: Record<string, string[]> = {
  npm: ["npm", "test", "--workspaces", "--if-present"],
  pnpm: ["pnpm", "--recursive", "--no-bail", "test"],
  yarn: ["npm", "test", "--workspaces", "--if-present"],
  bun: ["bun", "run", "--filter=*", "test"],
};

interface Found extends Detection {
  ecosystems: string[];
}

/** The test command of a project, and why. Where it holds several languages, the command runs the tests of each. */
export async function detectTestCommand(tree: Tree): Promise<Detection | undefined> {
  const folders = [...new Set(tree.paths.filter((path) => PROJECT_FILE.test(path) && !ASIDE.test(path)).map(dirname))];
  const outside = { ...tree, paths: tree.paths.filter((path) => !isAnothersTest(path, folders, tree)) };
  const all = (await detectIn(outside)).map((found) => ({ ...found, folder: "." }));
  for (const folder of folders.sort()) {
    const outer = all.filter((each) => each.folder === "." || folder.startsWith(`${each.folder}/`));
    const covered = new Set(outer.flatMap(({ ecosystems }) => ecosystems));
    // `./...` stops at the next module.
    if (!tree.paths.includes("go.work")) covered.delete("go");
    for (const found of await detectIn(subtree(tree, folder))) {
      if (found.ecosystems.some((each) => !covered.has(each)))
        all.push({ ...found, folder, because: `${found.because} in ${folder}` });
    }
  }
  const because = all.map(({ because }) => because).join(", and ");
  const lines = all.map(({ command, folder }) =>
    folder === "." ? commandLine(command) : `(cd ${commandLine([folder])} && ${commandLine(command)})`,
  );
  if (all.length < 2)
    return all[0] && { command: all[0].folder === "." ? all[0].command : ["sh", "-c", lines.join("")], because };
  return {
    command: ["sh", "-c", `failed=0; ${lines.map((line) => `${line} || failed=1; `).join("")}exit $failed`],
    because,
  };
}

/** A Python project needs no manifest, so tests belong to the top folder only if no project below claims them. */
function isAnothersTest(path: string, folders: string[], { paths }: Tree): boolean {
  if (
    !path.endsWith(".py") ||
    paths.some((each) => /^(pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini)$/.test(each))
  )
    return false;
  const isPythonProject = (folder: string) =>
    ["pyproject.toml", "setup.py", "requirements.txt"].some((name) => paths.includes(`${folder}/${name}`));
  return (
    /(^|\/)(examples?|scripts?|tools?|fixtures?|testdata|vendor)\//.test(path) ||
    folders.some((folder) => path.startsWith(`${folder}/`) && isPythonProject(folder))
  );
}

async function detectIn(tree: Tree): Promise<Found[]> {
  const found: Found[] = [];
  const isCovered = (ecosystem: string) => found.some(({ ecosystems }) => ecosystems.includes(ecosystem));
  const [script, make] = [await byTestScript(tree), await byMakefile(tree)];
  if (script) found.push({ ...script, ecosystems: ["node", ...(await ecosystemsOf(tree, script))] });
  const byMake = make ? await ecosystemsOf(tree, make) : [];
  // A make target that starts no known runner could do anything, so a runner's usual command is preferred.
  if (make && byMake.some((each) => !isCovered(each))) {
    if (byMake.includes("node")) found.length = 0;
    found.push({ ...make, ecosystems: byMake });
  }
  for (const runner of RUNNERS) {
    const usual = isCovered(runner.ecosystem) ? undefined : await runner.detect?.(tree);
    if (usual) found.push({ ...usual, ecosystems: [runner.ecosystem] });
  }
  return found.length === 0 && make ? [{ ...make, ecosystems: ["make"] }] : found;
}

async function ecosystemsOf(tree: Tree, { command }: Detection): Promise<string[]> {
  const { steps, scripts } = await followCommand(tree, command);
  return [
    ...steps.flatMap(({ runner }) => runnerNamed(runner)?.ecosystem ?? []),
    ...(scripts.has("test") ? ["node"] : []),
  ];
}

async function byTestScript(tree: Tree): Promise<Detection | undefined> {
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

async function byMakefile(tree: Tree): Promise<Detection | undefined> {
  const path = MAKEFILES.find((name) => tree.paths.includes(name));
  const target = path && ["test", "tests", "check"].find(readMakefile(await readText(tree, path)).has);
  return target ? { command: ["make", target], because: `${path} has a ${target} target` } : undefined;
}
