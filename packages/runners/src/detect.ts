// Finds the command that a project's own developers would type.
import { basename, dirname } from "node:path";
import { commandLine } from "@counterfoil/core/internal";
import type { Ecosystem } from "./ecosystem.js";
import { node } from "./ecosystems/node.js";
import { python } from "./ecosystems/python.js";
import { ECOSYSTEMS, ecosystemOf } from "./registry.js";
import type { Detection, Tree } from "./runner.js";
import { isProjectFile } from "./surroundings.js";
import { readText, subtree } from "./tree.js";
import { MAKEFILES, readMakefile } from "./wrappers/make.js";
import { followCommand } from "./wrappers/steps.js";

const NEAR_THE_TOP = /^([^/]+\/){1,2}[^/]+$/;
/** Folders whose projects are not the one under test. */
const ASIDE =
  /(^|\/)([._]\w*|(example|sample|demo|fixture|template|bench(mark)?|doc|test|script|tool)s?|benches|testdata|vendor|third[_-]party|node_modules|e2e|fuzz|website)\//i;

interface Found extends Detection {
  ecosystems: Ecosystem[];
}

/** The test command of a project, and why. Where it holds several languages, the command runs the tests of each. */
export async function detectTestCommand(tree: Tree): Promise<Detection | undefined> {
  const projects = tree.paths.filter((path) => NEAR_THE_TOP.test(path) && isProjectFile(path) && !ASIDE.test(path));
  const folders = [...new Set(projects.map(dirname))];
  const outside = { ...tree, paths: tree.paths.filter((path) => !isAnothersTest(path, projects, tree)) };
  const all = (await detectIn(outside)).map((found) => ({ ...found, folder: "." }));
  for (const folder of folders.sort()) {
    const outer = all.filter((each) => each.folder === "." || folder.startsWith(`${each.folder}/`));
    const covered = new Set(
      outer.flatMap(({ ecosystems }) => ecosystems).filter((each) => each.coversInner?.(tree) ?? true),
    );
    for (const found of await detectIn(subtree(tree, folder))) {
      if (
        found.ecosystems.length === 0
          ? outer.every(({ ecosystems }) => ecosystems.length > 0)
          : found.ecosystems.some((each) => !covered.has(each))
      )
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
function isAnothersTest(path: string, projects: string[], { paths }: Tree): boolean {
  if (
    !path.endsWith(".py") ||
    paths.some((each) => /^(pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini)$/.test(each))
  )
    return false;
  return (
    /(^|\/)(examples?|scripts?|tools?|fixtures?|testdata|vendor)\//.test(path) ||
    projects.some((file) => path.startsWith(`${dirname(file)}/`) && python.projectFile.test(basename(file)))
  );
}

async function detectIn(tree: Tree): Promise<Found[]> {
  let found: Found[] = [];
  const isCovered = (ecosystem: Ecosystem) => found.some(({ ecosystems }) => ecosystems.includes(ecosystem));
  for (const ecosystem of ECOSYSTEMS) {
    const own = isCovered(ecosystem) ? undefined : await ecosystem.detect?.(tree);
    if (own) found.push({ ...own, ecosystems: [ecosystem, ...(await ecosystemsOf(tree, own))] });
  }
  const make = await byMakefile(tree);
  const byMake = make ? await ecosystemsOf(tree, make) : [];
  // A make target that starts no known runner could do anything, so a runner's usual command is preferred.
  if (make && byMake.some((each) => !isCovered(each))) {
    found = found.filter(({ ecosystems: [own] }) => !byMake.some((each) => each === own));
    found.push({ ...make, ecosystems: byMake });
  }
  for (const ecosystem of ECOSYSTEMS) {
    for (const runner of ecosystem.runners) {
      const usual = isCovered(ecosystem) ? undefined : await runner.detect?.(tree);
      if (usual) found.push({ ...usual, ecosystems: [ecosystem] });
    }
  }
  return found.length === 0 && make ? [{ ...make, ecosystems: [] }] : found;
}

async function ecosystemsOf(tree: Tree, { command }: Detection): Promise<Ecosystem[]> {
  const { steps, scripts } = await followCommand(tree, command);
  return [...steps.flatMap(({ runner }) => ecosystemOf(runner) ?? []), ...(scripts.has("test") ? [node] : [])];
}

async function byMakefile(tree: Tree): Promise<Detection | undefined> {
  const path = MAKEFILES.find((name) => tree.paths.includes(name));
  const target = path && ["test", "tests", "check"].find(readMakefile(await readText(tree, path)).has);
  return target ? { command: ["make", target], because: `${path} has a ${target} target` } : undefined;
}

/** The command that builds the project, as a line for a shell. */
export async function detectBuild(tree: Tree): Promise<{ line: string; because: string } | undefined> {
  for (const ecosystem of ECOSYSTEMS) {
    const found = await ecosystem.detectBuild?.(tree);
    if (found) return { line: commandLine(found.command), because: found.because };
  }
  return undefined;
}
