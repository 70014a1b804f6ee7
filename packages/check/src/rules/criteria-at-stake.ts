// Which acceptance criteria some tests stood for. The links are read from the base, since the change may delete them too.
import { groupBy, isCounterfoilError, shortened } from "@counterfoil/core/internal";
import {
  idOf,
  LINKS_FILE,
  linkTests,
  maybeSpec,
  type ProjectFiles,
  parseLinks,
  readSpec,
  type Spec,
  type Target,
} from "@counterfoil/criteria/internal";
import { parseSource } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import type { Found } from "./rule.js";

export interface Loss {
  test: TestResult;
  /** What follows the test's id. */
  fate: string;
}

const LONGEST_TEXT = 120;
const SHOWN = 3;

/** A file that cannot be read is for `spec prove` to report. It must not keep a check from its verdict. */
const orNothing = (error: unknown) => {
  if (!isCounterfoilError(error)) throw error;
  return undefined;
};

async function linksIn({ source, definitions, isTest }: Evidence, tree: string, mayCite?: (path: string) => boolean) {
  const { paths } = await source.files(tree);
  const text = async (path: string) => (await definitions.text(tree, path)) ?? "";
  const parsed = new Map<string, ReturnType<ProjectFiles["parse"]>>();
  const parse = (path: string) => {
    const file = parsed.get(path) ?? text(path).then((own) => parseSource(path, own));
    parsed.set(path, file);
    return file;
  };
  const specs: Spec[] = [];
  for (const path of paths.filter(maybeSpec)) {
    const spec = await readSpec(path, await text(path), { found: true }).catch(orNothing);
    if (spec) specs.push(spec);
  }
  if (specs.length === 0) return undefined;
  const recorded = paths.includes(LINKS_FILE) ? await text(LINKS_FILE).then(parseLinks).catch(orNothing) : [];
  const { links } = await linkTests(specs, recorded ?? [], { paths, isTest, text, parse }, mayCite);
  return { links, targets: specs.flatMap((spec) => spec.criteria.map((criterion) => ({ spec, criterion }))) };
}

/** The same criterion after the change. Its id may come from its place in a list, and its file may have moved. */
function successorOf({ spec, criterion }: Target, targets: readonly Target[]): Target | undefined {
  const inFile = targets.filter((each) => each.spec.path === spec.path);
  const isNamed = ({ criterion: { id, group } }: Target) => id === criterion.id && group === criterion.group;
  const isNew = ({ criterion: { text } }: Target) => !spec.criteria.some((each) => each.text === text);
  const alike = (inFile.length > 0 ? inFile : targets).filter((each) => each.criterion.text === criterion.text);
  return (
    alike.find(isNamed) ??
    (criterion.text ? alike[0] : undefined) ??
    inFile.find((each) => isNamed(each) && isNew(each))
  );
}

export async function criteriaAtStake(evidence: Evidence, losses: readonly Loss[]): Promise<Found[]> {
  const files = new Set(losses.map(({ test }) => test.file));
  const before = await linksIn(evidence, evidence.base, (path) => files.has(path));
  const pairs = losses.flatMap(
    (loss) => before?.links.criteriaOf(loss.test).map((criterion) => ({ loss, criterion })) ?? [],
  );
  const after = pairs.length > 0 ? await linksIn(evidence, evidence.head) : undefined;
  if (!before || !after) return [];
  const byCriterion = groupBy(pairs, ({ criterion }) => criterion);
  const privates = await evidence.source.uncommittable([...new Set(after.targets.map(({ spec }) => spec.path))]);
  const lost = new Set<string>();
  for (const { test } of losses)
    for (const { definition } of await evidence.definitions.of(evidence.head, test))
      lost.add(idOf({ file: test.file ?? "", names: definition.names }));

  return before.targets.flatMap(({ spec, criterion }): Found[] => {
    const own = byCriterion.get(criterion)?.map(({ loss }) => loss);
    if (!own) return [];
    const now = successorOf({ spec, criterion }, after.targets);
    if (!now) return [];

    const { id, text, line } = now.criterion;
    const others = after.links.testsOf(now.criterion).filter((each) => !lost.has(idOf(each)));
    const words = shortened(text, LONGEST_TEXT);
    const promise = text === id || privates.has(now.spec.path) ? id : `${id} ("${words}")`;
    const fates = own.slice(0, SHOWN).map(({ test, fate }) => `${test.id} ${fate}`);
    const message = [
      `${promise} has lost ${others.length > 0 ? "part of " : ""}its proof: ${fates.join(", ")}`,
      own.length > SHOWN ? `, and ${own.length - SHOWN} more` : "",
      others[0] ? `; ${idOf(others[0])} is still linked to it` : "",
    ].join("");
    return [{ code: "criterion_lost_proof", severity: "info", path: now.spec.path, line, message }];
  });
}
