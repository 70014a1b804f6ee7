// Where the installed packages are not what a change asks for. Each is worded to follow the name of the file.
import { groupBy } from "@counterfoil/core/internal";
import type { Requirement } from "./declared.js";
import type { Installed } from "./installed.js";
import type { Pin } from "./locked.js";

interface Sides<T> {
  before: T[];
  after: T[];
}

const wanted = ({ name, spec }: Requirement) => [name, spec].filter(Boolean).join(" ");

/** `isTested` says that the tests are sure to need the manifest's main list, as against one for docs or linters. */
export function manifestMismatches(
  { before, after }: Sides<Requirement>,
  installed: Installed,
  { isTested, declaredElsewhere }: { isTested: boolean; declaredElsewhere: ReadonlySet<string> },
): string[] {
  const keyOf = ({ name }: Requirement) => installed.keyOf(name);
  const [old, now] = [groupBy(before, keyOf), groupBy(after, keyOf)];
  const isThere = ({ name }: Requirement) => installed.visible(name).length > 0;
  // A list of which nothing was ever installed is one that the tests do without.
  const isInUse = ({ list }: Requirement) => {
    const earlier = before.filter((each) => each.list === list && !each.conditional);
    return earlier.some(isThere) || (isTested && (earlier.length === 0 || /^(project\.)?dependencies$/.test(list)));
  };

  const asked = after.flatMap((requirement) => {
    const { name, spec, conditional } = requirement;
    const earlier = old.get(keyOf(requirement));
    if (earlier?.some((each) => each.spec === spec)) return [];
    const versions = installed.visible(name);
    if (versions.length === 0) {
      const isMissed = !earlier && !conditional && isInUse(requirement);
      return isMissed ? `adds ${wanted(requirement)}, which is not installed` : [];
    }
    const isMet = conditional || versions.some((version) => installed.satisfies(version, spec));
    return isMet ? [] : `asks for ${wanted(requirement)}, and ${versions[0]} is installed`;
  });
  const dropped = before
    .filter((each) => !now.has(keyOf(each)) && !declaredElsewhere.has(keyOf(each)))
    .filter((each) => isThere(each) && !installed.isNeeded(each.name))
    .map(({ name }) => `drops ${name}, which is still installed`);
  return [...new Set([...asked, ...dropped])];
}

/** A package that is not installed at all may be for another system. If the project needs it, its manifest says so. */
export function lockMismatches({ before, after }: Sides<Pin>, installed: Installed): string[] {
  const versionsBy = (pins: Pin[]) => {
    const named = groupBy(
      pins.filter(([, version]) => typeof version === "string"),
      ([name]) => installed.keyOf(name),
    );
    return new Map([...named].map(([name, same]) => [name, new Set(same.map(([, version]) => version))]));
  };
  const [old, now] = [versionsBy(before), versionsBy(after)];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((name) => {
    const [was = new Set(), is = new Set()] = [old.get(name), now.get(name)];
    const isRaised = [...is].some((version) => !was.has(version));
    if (!isRaised && was.size === is.size) return [];
    const versions = installed.inUse(name);
    const stale =
      versions.find((version) => was.has(version) && !is.has(version)) ??
      (isRaised && !versions.some((version) => is.has(version)) ? versions[0] : undefined);
    if (stale === undefined) return [];
    return is.size === 0
      ? `drops ${name}, which is still installed`
      : `pins ${name} at ${[...is].join(" and ")}, and ${stale} is installed`;
  });
}
