import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "@counterfoil/core/internal";
import { satisfies as satisfiesPep440, valid, validRange } from "@renovatebot/pep440";
import semver from "semver";
import { pythonRequirement } from "./declared.js";
import type { Installed } from "./installed.js";

const keyOf = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

const listed = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** The folders of packages in the active environment, or else in one that lies in these folders. */
export function sitesNear(folders: readonly string[]): string[] {
  const environment = [
    process.env.VIRTUAL_ENV ?? [],
    ...folders.map((folder) => listed(folder).map((name) => join(folder, name))),
  ]
    .flat()
    .find((each) => existsSync(join(each, "pyvenv.cfg")));
  const lib = environment && join(environment, "lib");
  return lib ? listed(lib).map((python) => join(lib, python, "site-packages")) : [];
}

function distributionsIn(site: string) {
  return listed(site).flatMap((entry) => {
    const [, name, version] = /^([^-]+)-([^-]+)(-.*)?\.(dist|egg)-info$/.exec(entry) ?? [];
    return name && version ? { key: keyOf(name), version, folder: join(site, entry) } : [];
  });
}

const textIn = (folder: string, name: string) =>
  existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";

/** A package that was installed from a folder is the project's own, and still lists what it needed then. */
function needsOf(folder: string): string[] {
  if (textIn(folder, "direct_url.json").includes('"dir_info"')) return [];
  const lines = textIn(folder, "METADATA").matchAll(/^Requires-Dist: (?!.*\bextra\b)(.*)/gm);
  return [...lines].flatMap(([, line]) => pythonRequirement(line)).map(({ name }) => keyOf(name));
}

function satisfies(version: string, spec: string): boolean {
  return spec.split("||").some((alternative) =>
    alternative.split(",").every((written) => {
      const clause = written.trim();
      // Poetry writes ranges as npm does, and a bare version for an exact one.
      if (/^(\^|~(?!=))/.test(clause)) return semver.satisfies(semver.coerce(version) ?? "", clause);
      const range = /^\d/.test(clause) ? `==${clause}` : clause;
      return !range || !validRange(range) || !valid(version) || satisfiesPep440(version, range, { prereleases: true });
    }),
  );
}

/** `sites` are in the order in which Python searches them. */
export function installedForPython(sites: readonly string[]): Installed {
  const distributions = sites.flatMap(distributionsIn);
  const byKey = groupBy(distributions, ({ key }) => key);
  const visible = (name: string) => (byKey.get(keyOf(name)) ?? []).slice(0, 1).map(({ version }) => version);
  let needed: Set<string> | undefined;
  return {
    keyOf,
    visible,
    inUse: visible,
    isNeeded(name) {
      // Every environment starts with these.
      needed ??= new Set(["pip", "setuptools", ...distributions.flatMap(({ folder }) => needsOf(folder))]);
      return needed.has(keyOf(name));
    },
    satisfies,
  };
}
