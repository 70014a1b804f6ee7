// Finds a project's files of criteria, and the tests that cite them.

import { type Finding, isCounterfoilError } from "@counterfoil/core";
import type { Criterion, Links, Spec } from "@counterfoil/criteria";
import { isCopied } from "@counterfoil/mutate";
import { languageOf } from "@counterfoil/syntax";
import { globSync } from "tinyglobby";
import { AssuranceError } from "../failure.js";
import { readInside } from "../files.js";
import type { Project } from "../project.js";

export type PinnedSpec = Spec & { digest: string };

export interface Survey {
  /** Those that were asked for, in order. */
  specs: PinnedSpec[];
  links: Links;
  /** The test files that may cite a criterion. Undefined where any test may, as one that is made from a scenario. */
  files: string[] | undefined;
  /** The files that a search turned up, and that could not be read. */
  unreadable: Finding[];
}

/** Teams often have git ignore these. */
const USUAL_PLACES = [".kiro/specs/*/*.md", "specs/*/spec.md", "openspec/**/spec.md"];
const SAMPLE = /(^|\/)(_*fixtures_*|test[-_]?data|__snapshots__)\//;
/** Only a run can name the tests in these, since we cannot parse them. */
const OTHER_SOURCE = /\.(kt|scala|groovy|cs|rb|php|exs|swift|dart|c|cc|cpp|sh|bats)$/;

/** With no `named` files, takes all that it finds. Throws `no_specs_found`, and why a named file cannot be read. */
export async function survey(root: string, project: Project, named: readonly string[] = []): Promise<Survey> {
  const { Links, maybeSpec, readSpec } = await import("@counterfoil/criteria");
  const open = async (given: string, found: boolean) => {
    const { path, bytes, digest } = readInside(root, given);
    const spec = await readSpec(path, bytes, { found });
    return spec && { ...spec, digest };
  };
  const chosen = new Map<string, PinnedSpec>();
  for (const path of named) {
    const spec = await open(path, false).catch((error: unknown) => {
      if (!isCounterfoilError(error) || error instanceof AssuranceError) throw error;
      throw new AssuranceError(error.code, `cannot read ${path}: ${error.message}`, { path });
    });
    if (!spec) throw new AssuranceError("no_criteria", `${path} has no criteria; ${WHERE_CRITERIA_GO}`, { path });
    chosen.set(spec.path, spec);
  }

  // The specs that were not asked for are read too, so that their tests are not taken for these specs' own.
  const others: PinnedSpec[] = [];
  const unreadable: Finding[] = [];
  const ignored = globSync(USUAL_PLACES, { cwd: root, dot: true, followSymbolicLinks: false });
  for (const path of [...new Set([...project.paths, ...ignored])].filter(maybeSpec).sort()) {
    try {
      const spec = chosen.has(path) ? undefined : await open(path, true);
      if (spec) others.push(spec);
    } catch (error) {
      if (!isCounterfoilError(error)) throw error;
      if (named.length === 0)
        unreadable.push({ code: "spec_unreadable", severity: "warning", path, message: error.message });
    }
  }
  const specs = named.length > 0 ? [...chosen.values()] : others;
  if (specs.length === 0) {
    const errors = unreadable.length > 0 ? unreadable : undefined;
    throw new AssuranceError("no_specs_found", `no acceptance criteria were found; ${WHERE_CRITERIA_GO}`, { errors });
  }

  const links = new Links([...chosen.values(), ...others]);
  const files = await citingFiles(
    project,
    links,
    specs.flatMap(({ criteria }) => criteria),
  );
  return { specs, links, files: specs.some(({ format }) => format === "gherkin") ? undefined : files, unreadable };
}

const WHERE_CRITERIA_GO =
  'list them in Markdown under an "Acceptance criteria" heading, or name a Spec Kit, Kiro, OpenSpec, Gherkin or ProductSpec file';

async function citingFiles(project: Project, links: Links, criteria: Criterion[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of project.paths) {
    const isTest = project.isTest(path) && (languageOf(path) !== undefined || OTHER_SOURCE.test(path));
    if ((!isTest && !path.endsWith(".rs")) || isCopied(path) || SAMPLE.test(path)) continue;
    const text = await project.text(path);
    if ((!isTest && !/\btest\b/.test(text)) || !links.mayCite(text)) continue;
    const source = await project.parse(path);
    if (source) links.add(source);
    if (!source || links.mayCiteWhenRun(source)) files.push(path);
  }
  return [...new Set([...criteria.flatMap((each) => links.testsOf(each).map(({ file }) => file)), ...files])];
}
