// The packages of a JavaScript workspace, and which of them depend on which.
import { dirname, join, normalize } from "node:path/posix";
import { isJsonObject } from "@counterfoil/core/internal";
import { createMatcher } from "@counterfoil/scope/internal";
import { parse } from "yaml";
import type { Detection, Tree } from "../runner.js";
import { readText } from "../tree.js";
import { type Manifest, packageManagerOf, readManifest, scriptsOf } from "./manifest.js";

const DEPENDENCIES = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const TEST_SCRIPT = /^(pre|post)?test\b/;
/** No test is taken to read these at the top of a workspace. */
const NOTES = /^([^/]+\.md|\.changeset\/[^/]+\.md)$/;

async function patternsOf(tree: Tree, { workspaces }: Manifest): Promise<string[]> {
  let listed: unknown = isJsonObject(workspaces) ? workspaces.packages : workspaces;
  try {
    if (tree.paths.includes("pnpm-workspace.yaml"))
      listed = parse(await readText(tree, "pnpm-workspace.yaml"))?.packages;
  } catch {
    // pnpm will say what is wrong with it.
  }
  return Array.isArray(listed) ? listed.map(String) : [];
}

/** Each package's manifest by its folder. */
async function manifestsOf(tree: Tree, root: Manifest): Promise<Map<string, Manifest>> {
  const patterns = await patternsOf(tree, root);
  const matcher = (some: string[]) => createMatcher(some.map((each) => join(each.replace(/^!/, ""), "package.json")));
  const inside = patterns.filter(
    (each) => !normalize(each.replace(/^!/, "")).startsWith("..") && !each.startsWith("/"),
  );
  const isListed = matcher(inside.filter((each) => !each.startsWith("!")));
  const isLeftOut = matcher(inside.filter((each) => each.startsWith("!")));
  const paths = tree.paths.filter((path) => path.endsWith("/package.json") && isListed(path) && !isLeftOut(path));
  return new Map(
    await Promise.all(paths.map(async (path) => [dirname(path), await readManifest(tree, path)] as const)),
  );
}

/** Packages go by their folders, and the workspace's own by `.`. */
export class PackageGraph {
  readonly #manifests: Map<string, Manifest>;
  readonly #needs = new Map<string, string[]>();

  /** Undefined unless the project is a workspace of several packages. */
  static async of(tree: Tree): Promise<PackageGraph | undefined> {
    if (!tree.paths.some((path) => path.endsWith("/package.json"))) return undefined;
    const root = await readManifest(tree);
    const manifests = await manifestsOf(tree, root);
    return manifests.size > 1 ? new PackageGraph(root, manifests) : undefined;
  }

  private constructor(root: Manifest, manifests: Map<string, Manifest>) {
    this.#manifests = manifests;
    const byName = new Map(Array.from(manifests, ([folder, { name }]) => [name, folder]));
    for (const [folder, manifest] of [...manifests, [".", root] as const]) {
      const declared = DEPENDENCIES.flatMap((key) => Object.entries(Object(manifest[key])));
      const named = declared.flatMap(([name, range]) => {
        // `workspace:other@*` and `file:../other` give a package another name.
        const [, alias, path] = /^(?:workspace|npm):(@?[^@]+)@|^(?:workspace|file|link):(\..*)/.exec(`${range}`) ?? [];
        return byName.get(alias ?? name) ?? (path ? this.packageOf(`${join(folder, path)}/`) : []);
      });
      // A package may use any that lies inside it, and any may use what the workspace installs.
      const inner = [...manifests.keys()].filter((each) => each.startsWith(`${folder}/`));
      this.#needs.set(folder, [...named, ...inner, "."]);
    }
  }

  packageOf(path: string): string {
    let folder = dirname(`${path}x`);
    while (folder !== "." && folder !== "/" && !this.#manifests.has(folder)) folder = dirname(folder);
    return this.#manifests.has(folder) ? folder : ".";
  }

  /** The packages that a change to these files can affect. Undefined if that is all of them. */
  affectedBy(paths: readonly string[]): string[] | undefined {
    const changed = new Set(paths.filter((path) => !NOTES.test(path)).map((path) => this.packageOf(path)));
    const isAffected = (folder: string) => [...this.#withNeeds([folder])].some((each) => changed.has(each));
    const affected = [...this.#manifests.keys()].filter(isAffected);
    return affected.length < this.#manifests.size ? affected : undefined;
  }

  /**
   * Manifests in which the other packages' scripts do nothing, whichever launcher runs them. What these packages depend
   * on is still built. Empty if the workspace's own tests are wanted, which may use anything.
   */
  idlingAllBut(tested: readonly string[]): Record<string, Uint8Array> {
    const needed = this.#withNeeds(tested);
    const idle = [...this.#manifests].flatMap(([folder, manifest]) => {
      const scripts = [...scriptsOf(manifest)];
      const isIdle = (name: string) => !needed.has(folder) || TEST_SCRIPT.test(name);
      if (tested.includes(".") || tested.includes(folder) || !scripts.some(([name]) => isIdle(name))) return [];
      // A launcher may add arguments, which `true` ignores.
      const quiet = Object.fromEntries(scripts.map(([name, line]) => [name, isIdle(name) ? "true" : line]));
      return [[`${folder}/package.json`, Buffer.from(JSON.stringify({ ...manifest, scripts: quiet }, null, 2))]];
    });
    return Object.fromEntries(idle);
  }

  #withNeeds(folders: readonly string[]): Set<string> {
    const all = new Set(folders);
    for (const folder of all) for (const next of this.#needs.get(folder) ?? []) all.add(next);
    return all;
  }
}

const IN_EVERY_PACKAGE: Record<string, string[]> = {
  pnpm: ["pnpm", "--recursive", "run", "build"],
  bun: ["bun", "run", "--filter=*", "build"],
};

export async function byBuildScript(tree: Tree): Promise<Detection | undefined> {
  const root = await readManifest(tree);
  const manager = packageManagerOf(tree, root);
  if (scriptsOf(root).has("build"))
    return { command: [manager, "run", "build"], because: "package.json has a build script" };
  if (![...(await manifestsOf(tree, root)).values()].some((each) => scriptsOf(each).has("build"))) return undefined;
  const command = IN_EVERY_PACKAGE[manager] ?? ["npm", "run", "build", "--workspaces", "--if-present"];
  return { command, because: "the workspace's packages have build scripts" };
}
