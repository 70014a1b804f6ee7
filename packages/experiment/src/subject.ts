// From the functions that tests were seen to run, to the mutants that those tests can speak to.
import { type Mutant, planMutants } from "@counterfoil/mutate";
import { nameOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { ProductCode } from "./code.js";
import { digestOfCode, filesRun, functionsOf, type Survey, type Unit } from "./survey.js";

/** The code that some tests run. */
export interface Subject {
  /** Why a test cannot be run with mutants, if it cannot. */
  failureOf(test: TestResult): string | undefined;
  /** Whether it runs any function of the product's. */
  runsCode(test: TestResult): boolean;
  /** The names of the functions that it runs. */
  namesOf(test: TestResult): string[];
  /** Whether the code that they load has a constant or a class of this name. */
  definesValue(name: string): boolean;
  /** A file that the tests use, and whose grammar failed on the part that they use. */
  unparsed?: string;
  /** A component that the tests run, and whose markup holds this word. No mutant is planted there. */
  markupWith(word: string): string | undefined;
  mutants: Mutant[];
  /** The text of the line on which a mutant starts. */
  lineOf(mutant: Mutant): string;
  /**
   * For code that runs as it loads, which no test can be seen to reach: through how many names the tests lead to it.
   * Undefined for a mutant inside a function that a test runs.
   */
  distanceOf(mutant: Mutant): number | undefined;
  /** @internal What was seen of just these tests. */
  surveyOf(tests: readonly TestResult[]): Survey;
  /** Changes with any code that the tests may depend on. */
  digest: string;
  tests: readonly TestResult[];
}

const MAX_DISTANCE = 3;

const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [];

/** `testTexts` are the tests' own files. `words` get mutants of their own where they stand in a text. */
export async function subjectOf(
  code: ProductCode,
  survey: Survey,
  tests: readonly TestResult[],
  { testTexts, words }: { testTexts: string[]; words?: ReadonlySet<string> },
): Promise<Subject> {
  const parsed = new Map<string, { file: SourceFile; functions: SyntaxNode[] }>();
  const open = async (path: string) => {
    const file = parsed.has(path) ? undefined : await code.parse(path);
    if (file) parsed.set(path, { file, functions: functionsOf(file) });
    return parsed.get(path);
  };
  for (const path of filesRun(survey)) await open(path);
  const nodeOf = ([path, index]: Unit) => parsed.get(path)?.functions[index];
  const run = new Map(
    survey.tests.flatMap((test) => ("units" in test ? test.units : [])).map((unit) => [nodeOf(unit), unit[0]]),
  );
  const plan = (file: SourceFile, within: SyntaxNode[]) => planMutants(file, { within, words });
  const mutants = [...parsed.values()].flatMap(({ file, functions }) =>
    plan(
      file,
      functions.filter((node) => run.has(node)),
    ),
  );

  // Outwards from the tests, by the names that they and the code that they run mention.
  const distances = new Map<Mutant, number>();
  const [named, taken] = [new Set<string>(), new Set<unknown>(run.keys())];
  const outermost = new Map<string, Mutant[]>();
  let texts = testTexts;
  for (let distance = 0; distance <= MAX_DISTANCE; distance++) {
    if (distance === 1) texts.push(...[...run.keys()].map((node) => node?.text ?? ""));
    for (const word of texts.flatMap(wordsIn)) named.add(word);
    texts = [];
    const add = (found: Mutant[]) => {
      for (const mutant of found) if (!distances.has(mutant)) distances.set(mutant, distance);
    };
    for (const unit of survey.loading) {
      const [node, file] = [nodeOf(unit), parsed.get(unit[0])?.file];
      const holder = node && [node, ...node.ancestors()].find((each) => each.kind === "function" && nameOf(each));
      const names = [holder, node?.enclosing("class")].map((each) => each && nameOf(each));
      if (
        !node ||
        !file ||
        taken.has(node) ||
        (holder && !names.some((name) => named.has(name ?? ""))) ||
        (!holder && distance < 2)
      )
        continue;
      taken.add(node);
      add(plan(file, [node]));
      texts.push(node.text);
    }
    for (const [path, { sets }] of Object.entries(survey.files)) {
      const isRun = [...run.values()].includes(path) || (run.size === 0 && distance > 0);
      const file = isRun || sets.some((name) => named.has(name)) ? (await open(path))?.file : undefined;
      if (!file || taken.has(file.root)) continue;
      outermost.set(path, outermost.get(path) ?? plan(file, [file.root]));
      const isNamed = ({ subject }: Mutant) => (subject === undefined ? isRun && distance >= 2 : named.has(subject));
      const found = outermost.get(path)?.filter((mutant) => isNamed(mutant) && !distances.has(mutant)) ?? [];
      add(found);
      const lines = found.length > 0 ? file.text.split("\n") : [];
      texts.push(...new Set(found.map(({ line }) => lines[line - 1] ?? "")));
    }
  }

  const states = new Map(tests.map((test, at) => [test, survey.tests[at]]));
  const unitsOf = (test: TestResult) => {
    const state = states.get(test);
    return state && "units" in state ? state.units : [];
  };
  return {
    tests,
    failureOf: (test) => Object(states.get(test)).failure,
    runsCode: (test) => unitsOf(test).length > 0,
    namesOf: (test) => [
      ...new Set(
        unitsOf(test).flatMap((unit) => {
          const node = nodeOf(unit);
          return (node && nameOf(node)) ?? [];
        }),
      ),
    ],
    definesValue: (name) => Object.values(survey.files).some(({ sets }) => sets.includes(name)),
    unparsed: Object.entries(survey.files).find(([, { unparsed }]) => unparsed.some((name) => named.has(name)))?.[0],
    markupWith: (word) =>
      [...parsed.values()].find(({ file }) =>
        file.root.children.some(({ type, text }) => type === "markup" && wordsIn(text).includes(word)),
      )?.file.path,
    mutants: [...mutants, ...distances.keys()],
    lineOf({ path, start }) {
      const text = parsed.get(path)?.file.text ?? "";
      const end = text.indexOf("\n", start);
      return text.slice(text.lastIndexOf("\n", start) + 1, end < 0 ? undefined : end);
    },
    distanceOf: (mutant) => distances.get(mutant),
    surveyOf: (some) => ({ ...survey, tests: some.map((test) => ({ units: unitsOf(test) })) }),
    digest: digestOfCode(survey),
  };
}
