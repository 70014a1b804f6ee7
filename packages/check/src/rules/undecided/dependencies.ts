import { dirname, join, resolve } from "node:path/posix";
import { decodeText } from "@counterfoil/core/internal";
import { harnessOf } from "@counterfoil/runners";
import { declaredIn, type Ecosystem, ecosystemOfManifest } from "../../dependencies/declared.js";
import type { Installed } from "../../dependencies/installed.js";
import { lockFormatOf } from "../../dependencies/locked.js";
import { lockMismatches, manifestMismatches } from "../../dependencies/mismatches.js";
import type { Evidence } from "../../evidence/evidence.js";
import type { ChangedFile } from "../../reading/change.js";
import type { Found } from "../rule.js";
import { isTestData } from "./test-files.js";

const MAX_NAMED = 5;

/** Commands that install, such as `npm ci`, a bare `yarn` or `pip install`. Go and Cargo do so as they build. */
const INSTALLS: Partial<Record<Ecosystem, RegExp>> = {
  node: /\b(npm|pnpm|yarn|bun)\b[^&|;\n]* (ci|i|install|clean-install)\b|\byarn( +-[\w=-]+)* *($|[&|;\n"])/,
  python: /\b(pip[\d.]*|uv|poetry|pdm|pipenv|conda|\w*mamba)\b[^&|;\n]*[ -](install|sync)\b/,
};
/** These run the tests in an environment that they fill themselves. */
const MAKES_ENVIRONMENT = /\b(tox|nox|hatch)\b/;

/** The tests run on the packages that are installed now, so they did not try a dependency that differs from those. */
export async function uninstalledDependencies(evidence: Evidence): Promise<Found[]> {
  const found: Found[] = [];
  for (const file of evidence.text.files) {
    const { path } = file;
    const ecosystem = lockFormatOf(path)?.ecosystem ?? ecosystemOfManifest(path);
    if (!ecosystem || !INSTALLS[ecosystem] || isTestData(path) || file.after === undefined) continue;
    if (await isInstalledByRun(ecosystem, evidence)) continue;
    const mismatches = await mismatchesIn(file, ecosystem, evidence);
    if (mismatches.length === 0) continue;
    const more = mismatches.length > MAX_NAMED ? [`and so for ${mismatches.length - MAX_NAMED} more`] : [];
    const list = [...mismatches.slice(0, MAX_NAMED), ...more].join("; ");
    const message = `${path} ${list}. So the tests did not try the change's dependencies; install them, or have --setup do so`;
    found.push({ code: "test_undecided", severity: "warning", path, message });
  }
  return found;
}

/** Follows the setup command into the scripts and recipes that it starts. */
async function isInstalledByRun(ecosystem: Ecosystem, { source, head, text, settings, command }: Evidence) {
  if (ecosystem === "python" && MAKES_ENVIRONMENT.test(command.join(" "))) return true;
  if (!settings.setup) return false;
  const harness = await harnessOf(await source.files(head), ["sh", "-c", settings.setup]);
  const reached = await Promise.all(
    [...harness.files, "package.json"].map(async (path) => {
      const whole = (await text.head.read(path)) ?? "";
      return harness.partOf(path, whole) ?? whole;
    }),
  );
  return [settings.setup, ...reached].some((lines) => INSTALLS[ecosystem]?.test(lines));
}

async function mismatchesIn({ path, before, after }: ChangedFile, ecosystem: Ecosystem, evidence: Evidence) {
  const manifests = await manifestsBeside(path, ecosystem, evidence);
  const installed = await findInstalled(path, ecosystem, manifests, evidence);
  if (!installed) return [];
  const lock = lockFormatOf(path);
  if (lock) return lockMismatches({ before: lock.pins(before ?? ""), after: lock.pins(after ?? "") }, installed);
  const folder = dirname(path);
  const hasTests = evidence.runs.head.tests?.some(({ file }) => file?.startsWith(`${folder}/`));
  // Each of Node's packages has a list of its own, while Python's files fill one environment.
  const others = ecosystem === "python" ? manifests.flatMap(({ declared }) => declared) : [];
  return manifestMismatches({ before: declaredIn(path, before), after: declaredIn(path, after) }, installed, {
    isTested: folder === "." || hasTests === true,
    declaredElsewhere: new Set(others.map(({ name }) => installed.keyOf(name))),
  });
}

/** The head's manifests that share an install with this file: those under the same lock file, or under none. */
async function manifestsBeside(path: string, ecosystem: Ecosystem, { source, head, text }: Evidence) {
  const paths = (await text.head.paths()).filter((each) => !isTestData(each));
  const locked = paths.filter((each) => lockFormatOf(each)?.ecosystem === ecosystem).map(dirname);
  const ownerOf = (each: string) =>
    locked.filter((folder) => each.startsWith(`${folder}/`)).sort((a, b) => b.length - a.length)[0];
  const beside = paths.filter((each) => ecosystemOfManifest(each) === ecosystem && ownerOf(each) === ownerOf(path));
  return Promise.all(
    beside.map(async (each) => ({
      folder: join(source.dir, dirname(each)),
      declared: declaredIn(each, decodeText((await source.read(head, each)) ?? "")),
    })),
  );
}

async function findInstalled(
  path: string,
  ecosystem: Ecosystem,
  manifests: Awaited<ReturnType<typeof manifestsBeside>>,
  { source, runs }: Evidence,
): Promise<Installed | undefined> {
  const folder = resolve(source.dir, dirname(path));
  // Few changes touch a dependency, so the code that compares versions is loaded on demand.
  if (ecosystem === "node") {
    const own = manifests.map(({ folder, declared }) => ({ folder, needs: declared.map(({ name }) => name) }));
    return (await import("../../dependencies/node.js")).installedForNode(folder, own);
  }
  const { installedForPython, sitesNear } = await import("../../dependencies/python.js");
  const sites = [...sitesNear([folder, source.dir]), ...(runs.head.installed ?? [])];
  return sites.length > 0 ? installedForPython(sites) : undefined;
}
