// Finds the functions that some tests run, by a probe in each. Only those then get mutants, so the rest of a project
// costs one parse, however large it is.
import { groupBy, sha256Hex } from "@counterfoil/core/internal";
import { isProbed, withProbes } from "@counterfoil/mutate/internal";
import { hidesLoads } from "@counterfoil/runners/internal";
import { familyOf, nameOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import { type ProductCode, textsOf } from "./code.js";
import type { Notebook } from "./notebook.js";
import { Rig, type Surroundings } from "./rig.js";
import type { Side } from "./side.js";

/** A function, by its file and its place among that file's functions. */
export type Unit = [path: string, index: number];

export interface Survey {
  /** For each test: the functions that it runs, or else why it fails with no mutant. */
  tests: ({ units: Unit[] } | { failure: string })[];
  /** The functions that run as the code loads. */
  loading: Unit[];
  /** The tests run what the command or its setup builds. */
  isBuilt?: boolean;
  /** The files that were loaded, each with its content's id, a digest of all but its functions, and the names that it sets. */
  files: Record<string, { version: string; outline: string; sets: string[]; unparsed: string[] }>;
}

/** Up to this many files, all are probed, in case the tests start one in a way that we do not see. */
const FEW_FILES = 60;
const DECLARED = /\b(?:function\*?|def|func|fn|const|class)\s+(?:\([^)]*\)\s*)?(\w+)/g;

export const functionsOf = (file: SourceFile): SyntaxNode[] => [
  ...file.root.all("function").filter((node) => !file.isTestOnly(node) && isProbed(node, file)),
  ...(file.mutation.isRootCalled ? [file.root] : []),
];

function describe(file: SourceFile, functions: SyntaxNode[], version = ""): Survey["files"][string] {
  const outer = functions.filter((node) => !node.enclosing("function"));
  const between = outer.map((node, at) => file.text.slice(outer[at - 1]?.end ?? 0, node.child("body")?.start));
  const assigned = file.root
    .walk(({ kind }) => kind !== "function")
    .filter(({ kind }) => kind === "assignment" || kind === "class");
  const lines = file.unparsed.length > 0 ? file.text.split("\n") : [];
  const lost = file.unparsed.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine)).join("\n");
  return {
    version,
    outline: sha256Hex(between.join() + file.text.slice(outer.at(-1)?.end ?? 0)),
    sets: assigned
      .filter(
        (node) => !/^(function|identifier)$/.test(node.parts.at(-1)?.kind ?? "") && !node.text.includes("require("),
      )
      .flatMap((node) => nameOf(node) ?? []),
    unparsed: Array.from(lost.matchAll(DECLARED), ([, name = ""]) => name),
  };
}

async function filesToProbe(code: ProductCode, side: Side, tests: readonly TestResult[], isBuilt: boolean) {
  const all = [...(await code.versions()).keys()].filter((path) => code.holds(path));
  if (all.length <= FEW_FILES) return all;
  const loaded = new Set((await side.plainRun(tests)).loaded?.map(({ path }) => path));
  const seen = isBuilt || tests.some(hidesLoads) ? [] : all.filter((path) => loaded.has(path));
  const families = new Set(tests.map(({ file }) => familyOf(file)));
  return seen.length > 0 ? seen : all.filter((path) => families.has(familyOf(path)));
}

/** Undefined if the time ran out. */
export async function takeSurvey(
  code: ProductCode,
  side: Side,
  tests: readonly TestResult[],
  surroundings: Surroundings,
  isBuilt: boolean,
) {
  const [woven, units, files] = [
    new Map<string, ReturnType<typeof withProbes>>(),
    [] as (Unit | string)[],
    {} as Survey["files"],
  ];
  const versions = await code.versions();
  for (const path of await filesToProbe(code, side, tests, isBuilt)) {
    if (surroundings.budget.signal.aborted) return undefined;
    const file = await code.parse(path, { isKept: false });
    if (!file) continue;
    const functions = functionsOf(file);
    files[path] = describe(file, functions, versions.get(path));
    woven.set(path, withProbes(file, [...functions, file.root], units.length + 1));
    for (const at of functions.keys()) units.push([path, at]);
    // A language that runs nothing as it loads has no probe for that, and all of its files count as loaded.
    units.push(file.mutation.probe(file.root, 0).length > 0 ? path : "");
  }

  const rig = new Rig(side, textsOf(woven), surroundings);
  try {
    await rig.expect(tests);
    const byFile = [...groupBy(tests, ({ file }) => file).values()];
    const maps = await Promise.all(byFile.map((own) => rig.map(own, true)));
    const hit = new Set(
      maps.flatMap((map) => [map?.loading ?? [], map?.tests.flatMap(({ sites }) => sites) ?? []].flat()),
    );
    const unitsAt = (sites: number[] = []) => sites.map((id) => units[id - 1]).filter((each) => Array.isArray(each));
    const found = new Map<TestResult, Survey["tests"][number]>();
    for (const [at, map] of maps.entries()) {
      if (!map) return undefined;
      for (const [place, test] of byFile[at]?.entries() ?? []) {
        const state = map.states[place];
        found.set(test, state && "failure" in state ? state : { units: unitsAt(map.tests[place]?.sites) });
      }
    }
    for (const [at, unit] of units.entries()) if (typeof unit === "string" && !hit.has(at + 1)) delete files[unit];
    const loading = unitsAt([...new Set(maps.flatMap((map) => map?.loading ?? []))]);
    return { tests: tests.map((test) => found.get(test) ?? { units: [] }), loading, files } satisfies Survey;
  } finally {
    await rig.close();
  }
}

/** A survey from an earlier check, if the code that those tests ran is as it was. `filesOfTests` narrows that to what some of them ran. */
export async function keptSurvey(
  code: ProductCode,
  notebook: Notebook,
  key: unknown,
  filesOfTests?: ReadonlySet<string>,
): Promise<Survey | undefined> {
  const survey = notebook.get<Survey>(key);
  const [versions, run] = [await code.versions(), filesOfTests ?? (survey ? filesRun(survey) : new Set())];
  for (const [path, { version, outline }] of Object.entries(survey?.files ?? {})) {
    if (versions.get(path) === version) continue;
    const file = run.has(path) || !versions.has(path) ? undefined : await code.parse(path, { isKept: !!filesOfTests });
    if (!file || describe(file, functionsOf(file)).outline !== outline) return undefined;
  }
  return survey;
}

export function filesRun({ tests, loading }: Survey): Set<string> {
  return new Set([...loading, ...tests.flatMap((test) => ("units" in test ? test.units : []))].map(([path]) => path));
}

/** Changes with any code that those tests may depend on. */
export function digestOfCode(survey: Survey): string {
  const run = filesRun(survey);
  return sha256Hex(
    Object.entries(survey.files)
      .map(([path, file]) => path + (run.has(path) ? file.version : file.outline))
      .join(),
  );
}
