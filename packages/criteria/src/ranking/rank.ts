// Ranks tests for criteria, with no model:
//   1. words    BM25 over each test's names, comments, strings and code, and the code that it reaches
//   2. file     a spec's tests tend to share a few files, so a file that fits the whole spec lifts its tests
//   3. history  so does a file that was committed together with the spec
import { groupBy } from "@counterfoil/core/internal";
import MiniSearch from "minisearch";
import { nameOfSpec } from "../citations/spec-names.js";
import type { Criterion, Spec } from "../model.js";
import { isWithin, type ProjectFiles, type WrittenTest } from "../tests.js";
import { FIELD_WEIGHTS, fieldsOf } from "./fields.js";
import { reachFinder } from "./reach.js";
import { termsOf } from "./words.js";

/** The paths that each commit changed. */
export type Commits = readonly (readonly string[])[];

/** How much a word counts in each part of a criterion. */
const QUERY_WEIGHTS = { text: 1, name: 2, group: 0.7, spec: 0.7 };
/** Two words in a row have counted once each already. */
const PAIR_WEIGHT = 0.5;
/** Below 1, so that many fitting words beat one that is repeated in every field. */
const DAMPING = 0.8;
/** The most that a file's fit, or its history, adds to a score. It settles near ties, and no more. */
const LIFT = 0.3;

/** A subtest with a computed title is one of a table, for which the test around it stands. */
const isCandidate = ({ definition, source }: WrittenTest) =>
  !definition.skipped &&
  !(definition.titlePattern && source.tests.some((outer) => outer !== definition && isWithin(definition, outer)));

/** For each criterion of a spec: the tests that share a word with it, the likeliest first. */
export async function testRanker(project: ProjectFiles, all: readonly WrittenTest[], commits: Commits) {
  const tests = all.filter(isCandidate);
  const reachOf = await reachFinder(project);
  const index = new MiniSearch({ fields: Object.keys(FIELD_WEIGHTS), tokenize: termsOf, processTerm: (term) => term });
  index.addAll(tests.map((test, id) => ({ id, ...fieldsOf(test, reachOf(test)) })));
  const files = groupBy([...tests.keys()], (id) => tests[id]?.source.path ?? "");

  // Criteria share most of their words, so each is looked up once.
  const found = new Map<string, { id: number; score: number }[]>();
  function hitsOf(term: string) {
    const search = () => index.search(term, { tokenize: () => [term], boost: FIELD_WEIGHTS });
    const hits = found.get(term) ?? search().map(({ id, score }) => ({ id, score: score ** DAMPING }));
    found.set(term, hits);
    return hits;
  }

  function wordScores(spec: Spec, { name = "", group = "", text }: Criterion): Float64Array {
    const scores = new Float64Array(tests.length);
    const add = (words: string, weight: number) => {
      for (const term of new Set(termsOf(words)))
        for (const { id, score } of hitsOf(term))
          scores[id] = (scores[id] ?? 0) + score * weight * (term.includes(" ") ? PAIR_WEIGHT : 1);
    };
    add(text, QUERY_WEIGHTS.text);
    add(name === text ? "" : name, QUERY_WEIGHTS.name);
    add(group, QUERY_WEIGHTS.group);
    add(nameOfSpec(spec.path), QUERY_WEIGHTS.spec);
    return scores;
  }

  return (spec: Spec): ((criterion: Criterion) => WrittenTest[]) => {
    const rows = new Map(spec.criteria.map((criterion) => [criterion, wordScores(spec, criterion)]));
    const [fits, shared] = [fitOfFiles(files, [...rows.values()]), sharedHistory(files, spec, commits)];
    const lifts = tests.map(({ source: { path } }) => 1 + LIFT * ((fits.get(path) ?? 0) + (shared.get(path) ?? 0)));
    return (criterion) => {
      const row = rows.get(criterion);
      return tests
        .map((test, id) => ({ test, score: (row?.[id] ?? 0) * (lifts[id] ?? 1) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .map(({ test }) => test);
    };
  };
}

type Files = ReadonlyMap<string, readonly number[]>;

/** From 0 to 1: how often a file holds a criterion's best test, or one that comes close. */
function fitOfFiles(files: Files, rows: Float64Array[]): Map<string, number> {
  const fits = new Map<string, number>();
  for (const row of rows) {
    const best = row.reduce((a, b) => Math.max(a, b), Number.EPSILON);
    for (const [path, ids] of files) {
      const own = ids.reduce((most, id) => Math.max(most, row[id] ?? 0), 0);
      fits.set(path, (fits.get(path) ?? 0) + (own / best) ** 3 / rows.length);
    }
  }
  return fits;
}

/** From 0 to 1: how much a file was committed with the spec. A commit of many test files says little of each. */
function sharedHistory(files: Files, spec: Spec, commits: Commits): Map<string, number> {
  // The work on a spec is also noted beside it, in its task list or its proposal.
  const folder = `/${nameOfSpec(spec.path)}/`;
  const isOfSpec = (path: string) => path === spec.path || (path.includes(folder) && path.endsWith(".md"));
  const shares = new Map<string, number>();
  for (const paths of commits.filter((each) => each.some(isOfSpec))) {
    const own = paths.filter((path) => files.has(path));
    for (const path of own) shares.set(path, (shares.get(path) ?? 0) + 1 / own.length);
  }
  return new Map(Array.from(shares, ([path, share]) => [path, share / (1 + share)]));
}
