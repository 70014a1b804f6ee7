// Finds a project's files of criteria, and the tests that are linked to them.
import { type Finding, groupBy, isCounterfoilError } from "@counterfoil/core/internal";
import {
  type Criterion,
  type FollowedLink,
  type Links,
  linkTests,
  maybeSpec,
  overlapOf,
  readSpec,
  type Spec,
  type Target,
} from "@counterfoil/criteria/internal";
import type { Source } from "@counterfoil/trial";
import { globSync } from "tinyglobby";
import { AssuranceError } from "../failure.js";
import { readInside } from "../files.js";
import { readLinks } from "../link/file.js";
import type { Project } from "../project.js";

export interface PinnedSpec extends Spec {
  digest: string;
  /** The user's git would not commit it, so no receipt may hold its text. */
  isPrivate?: boolean;
}

export interface Survey {
  /** Those that were asked for, in order. */
  specs: PinnedSpec[];
  /** Whether the user named them. */
  isNamed: boolean;
  /** Their criteria, each once. */
  targets: Target[];
  /** How many more there are, which a pending change removes. */
  leaving: number;
  links: Links;
  followed: FollowedLink[];
  proposed: Map<Criterion | undefined, string[]>;
  /** The test files that may be linked to a criterion. Undefined where any test may, as one that is made from a scenario. */
  files: string[] | undefined;
  /** The files that a search turned up, and that could not be read. */
  unreadable: Finding[];
}

/** Teams often have git ignore these. */
const USUAL_PLACES = [".kiro/specs/*/*.md", "specs/*/spec.md", "openspec/**/spec.md"];

/** With no `named` files, takes all that it finds. Throws `no_specs_found`, and why a named file cannot be read. */
export async function survey(
  root: string,
  source: Source,
  project: Project,
  named: readonly string[] = [],
): Promise<Survey> {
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

  const privates = await source.uncommittable(specs.map(({ path }) => path));
  for (const spec of specs) spec.isPrivate = privates.has(spec.path);

  const all = [...chosen.values(), ...others];
  const { links, followed, citingWhenRun } = await linkTests(all, readLinks(root), project);
  const { repeated, leaving } = overlapOf(all);
  const isNamed = named.length > 0;
  const written = specs.flatMap((spec) => spec.criteria.map((criterion) => ({ spec, criterion })));
  const once = written.filter(({ criterion }) => isNamed || !repeated.has(criterion));
  const targets = once.filter(({ criterion }) => !leaving.has(criterion));
  const linked = targets.flatMap(({ criterion }) => links.testsOf(criterion).map(({ file }) => file));
  const guesses = groupBy(
    followed.filter(({ link, tests }) => link.status === "proposed" && tests.length > 0),
    ({ target }) => target?.criterion,
  );
  return {
    ...{ specs, isNamed, targets, leaving: once.length - targets.length, links, followed, unreadable },
    proposed: new Map(Array.from(guesses, ([key, own]) => [key, own.flatMap(({ tests }) => tests[0]?.id ?? [])])),
    files: specs.some(({ format }) => format === "gherkin") ? undefined : [...new Set([...linked, ...citingWhenRun])],
  };
}

const WHERE_CRITERIA_GO =
  'list them in Markdown under an "Acceptance criteria" heading, or name a Spec Kit, Kiro, OpenSpec, Gherkin or ProductSpec file';
