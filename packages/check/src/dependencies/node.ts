import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText, groupBy } from "@counterfoil/core/internal";
import semver from "semver";
import { entriesOf, parseDocument, valueAt } from "../reading/documents.js";
import type { Installed } from "./installed.js";

/** A package of the project: its folder, and the names that its manifest asks for after the change. */
export interface OwnPackage {
  folder: string;
  needs: string[];
}

const upFrom = (folder: string): string[] => [folder, ...(dirname(folder) === folder ? [] : upFrom(dirname(folder)))];

/** The real folder that `require(name)` would find from `folder`. */
function resolvePackage(name: string, folder: string): string | undefined {
  const found = upFrom(folder)
    .map((each) => join(each, "node_modules", name))
    .find((each) => existsSync(join(each, "package.json")));
  return found && realpathSync(found);
}

function readPackage(folder: string) {
  const path = join(folder, "package.json");
  const manifest = parseDocument(path, decodeText(readFileSync(path)));
  const needs = ["dependencies", "optionalDependencies", "peerDependencies"].flatMap((list) =>
    entriesOf(valueAt(manifest, list)).map(([name]) => name),
  );
  return { folder, needs, name: valueAt(manifest, "name"), version: String(valueAt(manifest, "version") ?? "") };
}

/** Follows what is needed, and lists no folder, since pnpm keeps packages that nothing uses any more. */
function reachedFrom(own: readonly OwnPackage[]) {
  const reached = new Map<string, ReturnType<typeof readPackage>>();
  const waiting = [...own];
  for (const { folder, needs } of waiting) {
    for (const found of needs.flatMap((name) => resolvePackage(name, folder) ?? [])) {
      if (reached.has(found)) continue;
      const next = readPackage(found);
      reached.set(found, next);
      if (found.includes("/node_modules/")) waiting.push(next);
    }
  }
  return reached;
}

function satisfies(version: string, spec: string): boolean {
  const range = semver.validRange(spec.replace(/^npm:(@?[^@]+@)?/, ""), { loose: true });
  return range === null || range === "*" || semver.satisfies(version, range, { includePrerelease: true, loose: true });
}

/** Yarn's Plug'n'Play has no node_modules, but a table with entries such as `["pad", "npm:1.0.0"]`. */
function plugAndPlay(folder: string): Installed | undefined {
  const table = upFrom(folder)
    .flatMap((each) => [join(each, ".pnp.data.json"), join(each, ".pnp.cjs")])
    .find((each) => existsSync(each));
  if (!table) return undefined;
  const entries = readFileSync(table, "utf8").matchAll(/\["([^"]+)", "(?:virtual:\w+#)?(?:npm:([^"]+)|\w+:[^"]*)"\]/g);
  const byName = groupBy([...entries], ([, name]) => name);
  const versions = (name: string) => byName.get(name)?.map(([, , version = ""]) => version) ?? [];
  // Yarn itself refuses a package that the manifest does not name.
  return { keyOf: (name) => name, visible: versions, inUse: versions, isNeeded: () => true, satisfies };
}

/** As seen from `folder`. `own` are the packages that share its install. */
export function installedForNode(folder: string, own: readonly OwnPackage[]): Installed {
  let known: ReturnType<typeof reachedFrom> | undefined;
  const reached = () => (known ??= reachedFrom(own));
  return (
    plugAndPlay(folder) ?? {
      keyOf: (name) => name,
      visible: (name) => [resolvePackage(name, folder) ?? []].flat().map((found) => readPackage(found).version),
      inUse: (name) => [...reached().values()].flatMap((each) => (each.name === name ? each.version : [])),
      isNeeded(name) {
        const found = resolvePackage(name, folder) ?? "";
        // A package manager links every package of a workspace, whether or not anything needs it.
        return reached().has(found) || own.some((each) => each.folder === found);
      },
      satisfies,
    }
  );
}
