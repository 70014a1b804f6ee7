// The code that some tests may run, going by names, likeliest first.
import { basename, dirname } from "node:path/posix";
import { groupBy } from "@counterfoil/core";
import { type Mutant, orderMutants, type Unit } from "@counterfoil/mutate";
import { definitionsOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { ProductCode } from "./product-code.js";

export interface Candidate {
  mutant: Mutant;
  unit: Unit;
}

export interface Reach {
  /** All that the tests' names lead to. */
  units: Set<Unit>;
  /** What the tests call themselves, by the look of them. */
  direct: Unit[];
  /** All that they may run, with code that nothing names: a script, or a handler that a framework calls. */
  possible(): Promise<Unit[]>;
  /** They expect an error, so they may pass though a tripwire goes off. */
  expectError: boolean;
}

interface TestCode {
  source: SourceFile;
  nodes: SyntaxNode[];
}

/** The order depends on the code alone, so that an edit elsewhere changes no verdict. */
const SEED = "criteria";
const MOST_ENTRY_POINTS = 50;
const EXPECTS_ERROR = /[tT]hrow|reject|\bcatch\b|[pP]anic|\brecover\(/;
const LEAVES_THE_PROCESS =
  /subprocess|child_process|execa|os\/exec|Command::|\bfetch\(|requests|httpx|\bhttp|[cC]lient/;

export async function reachOf(code: ProductCode, tests: readonly TestResult[]): Promise<Reach> {
  const written = await testCodeOf(code, tests);
  const levels: Unit[][] = [];
  for (const { source, nodes } of written) {
    for (const [depth, level] of (await code.units.reachedFrom(source, nodes)).entries())
      levels[depth] = [...(levels[depth] ?? []), ...level];
  }
  const [likely, namesakes]: [Unit[][], Unit[][]] = [[], []];
  for (const level of levels) {
    const units = await code.plantableOf([...new Set(level)]);
    const nearest = nearestOfEachName(units, written);
    likely.push(nearest);
    namesakes.push(units.filter((unit) => !nearest.includes(unit)));
  }
  const units = new Set(levels.flat());
  const possible = async () => {
    const [named, unnamed] = [likely.flat(), await unnamedCode(code, written, units)];
    const inTurn = named.flatMap((unit, at) => [unit, ...unnamed.slice(at, at + 1)]);
    return [...new Set([...inTurn, ...unnamed, ...namesakes.flat()])];
  };
  const expectError = written.some(({ nodes }) => nodes.some(({ text }) => EXPECTS_ERROR.test(text)));
  return { units, direct: likely.find(({ length }) => length > 0) ?? [], possible, expectError };
}

async function testCodeOf(code: ProductCode, tests: readonly TestResult[]): Promise<TestCode[]> {
  const written: TestCode[] = [];
  const whole = new Set<string>();
  for (const [file = "", own] of groupBy(tests, ({ file }) => file)) {
    const source = await code.project.parse(file);
    const defined = own.map(({ names = [] }) => definitionsOf(source?.tests ?? [], names));
    const used = new Set(defined.flat().map(({ definition }) => definition));
    // A test that a runner makes from a scenario has no code but its steps.
    if (defined.some(({ length }) => length === 0))
      for (const path of [file, ...(await code.stepFiles())]) whole.add(path);
    else if (source)
      written.push({ source, nodes: source.tests.flatMap((test) => (used.has(test) ? test.nodes : [])) });
  }
  for (const path of whole) {
    const source = await code.project.parse(path);
    if (source) written.push({ source, nodes: [source.root] });
  }
  return written;
}

function stemOf(path: string): string {
  const stem = basename(path).replace(/\..*/, "");
  return /^(index|mod|lib|__init__|__main__)$/.test(stem) ? basename(dirname(path)) : stem;
}

const mentions = ({ source }: TestCode, path: string) => source.text.includes(stemOf(path));

function nearestOfEachName(units: Unit[], written: TestCode[]): Unit[] {
  const nearness = ({ source: { path } }: Unit) =>
    Math.max(
      ...written.map((test) => {
        const [ours, theirs] = [dirname(path).split("/"), dirname(test.source.path).split("/")];
        const shared = ours.findIndex((part, at) => part !== theirs[at]);
        return (shared < 0 ? ours.length + 1 : shared) + (mentions(test, path) ? 1.5 : 0);
      }),
    );
  return [...groupBy(units, ({ name }) => name).values()].flatMap((alike) => {
    const best = alike.length > 1 ? Math.max(...alike.map(nearness)) : undefined;
    return alike.filter((unit) => best === undefined || nearness(unit) === best);
  });
}

export function mutantsOf(units: readonly Unit[]): Candidate[] {
  const homes = new Map(units.flatMap((unit) => unit.mutants.map((mutant) => [mutant, unit])));
  return orderMutants([...homes.keys()], SEED).flatMap((mutant) => {
    const unit = homes.get(mutant);
    return unit ? { mutant, unit } : [];
  });
}

/** Entry points whose words are most like the tests' come first, each with what it calls. */
async function unnamedCode(code: ProductCode, written: TestCode[], named: Set<Unit>): Promise<Unit[]> {
  const reached = new Set([...named].map(({ source }) => source.path));
  const texts = [...written.map(({ source }) => source.text), ...[...named].map(({ node }) => node.text)];
  const mayRunAnything = texts.some((text) => LEAVES_THE_PROCESS.test(text));
  const entries: Unit[] = [];
  for (const path of code.paths) {
    if (!mayRunAnything && !reached.has(path) && !written.some((test) => mentions(test, path))) continue;
    entries.push(...(await code.units.entryPointsIn(path)));
  }
  const words = wordsOf(written.flatMap(({ nodes }) => nodes.map(({ text }) => text)).join(" "));
  const likeness = ({ node, source }: Unit) => {
    const own = [
      ...wordsOf(`${source.path} ${(node.parent?.type === "decorated_definition" ? node.parent : node).text}`),
    ];
    return own.filter((word) => words.has(word)).length / Math.sqrt(own.length + 1);
  };
  const ranked = entries.map((unit) => ({ unit, score: likeness(unit) })).sort((a, b) => b.score - a.score);
  const [near, deep]: [Unit[], Unit[]] = [[], []];
  for (const { unit } of ranked.slice(0, MOST_ENTRY_POINTS)) {
    const [called = [], ...deeper] = await code.units.reachedFrom(unit.source, [unit.node]);
    near.push(unit, ...called);
    deep.push(...deeper.flat());
  }
  return code.plantableOf([...new Set([...near, ...deep, ...entries])]);
}

const wordsOf = (text: string) => new Set((text.match(/[A-Z]?[a-z]{2,}|\d+/g) ?? []).map((word) => word.toLowerCase()));
