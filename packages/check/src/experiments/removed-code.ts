// Was a test removed together with its code? It was if, on the base, it ran code that no remaining test ran, and the
// change deletes all of that code. If some of it stays or is rewritten, the change has only lost that code's test.

import { groupBy } from "@counterfoil/core/internal";
import { type Experiment, keyOf, withExperiment } from "@counterfoil/experiment/internal";
import type { Mutant } from "@counterfoil/mutate";
import { type FilePatch, parsePatch } from "@counterfoil/patch";
import { nameOf } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { type ChangedFile, isProduct, newLines } from "../reading/change.js";
import { obstacleTo, secondsFor } from "./run-experiments.js";

const MOST_NAMED = 3;

const functionOf = ({ path, subject }: Mutant) => `${path} ${subject}`;

/** For each file of the product, the numbers of its old lines that nothing took the place of. */
async function deletedLines({ source, base, head, text }: Evidence): Promise<Map<string, Set<number>>> {
  const product = text.files.filter(isProduct);
  const patches =
    product.some(({ old }) => old) && !text.unread?.length ? parsePatch(await source.diff(base, head)).files : [];
  const functionsIn = (source: ChangedFile["now"]) => source?.root.all("function").filter(nameOf) ?? [];
  const remaining = new Set(product.flatMap(({ now }) => functionsIn(now)).map(nameOf));
  const deleted = product.map((file) => {
    const patch = patches.find(({ path }) => path === file.path);
    const gone = functionsIn(file.old).filter((node) => !remaining.has(nameOf(node)));
    const inGone = gone.flatMap(({ line, endLine }) =>
      Array.from({ length: endLine - line + 1 }, (_, at) => line + at),
    );
    return [file.path, new Set([...inGone, ...(patch && file.old ? unreplaced(patch, file, product) : [])])] as const;
  });
  return new Map(deleted.filter(([, lines]) => lines.size > 0));
}

/** The removed lines that have no new line beside them, and that did not move to another place. */
function unreplaced({ hunks }: FilePatch, file: ChangedFile, product: ChangedFile[]): number[] {
  const plain = (line: string) => line.slice(1).trim();
  const textsOf = (each: ChangedFile) => {
    const lines = (each.after ?? "").split("\n");
    return [...newLines(each)].map((line) => lines[line - 1]?.trim());
  };
  const [fresh, moved] = [new Set(textsOf(file)), new Set(product.flatMap(textsOf))];
  return hunks.flatMap(({ oldStart, body }) => {
    let [number, stretch] = [oldStart - 1, 0];
    const lines = Buffer.from(body)
      .toString()
      .split("\n")
      .map((text) => ({
        text,
        number: /^[ -]/.test(text) ? ++number : 0,
        stretch: text.startsWith(" ") ? ++stretch : stretch,
      }));
    return [...groupBy(lines, ({ stretch }) => stretch).values()]
      .filter((own) => !own.some(({ text }) => text.startsWith("+") && /\w/.test(text) && fresh.has(plain(text))))
      .flatMap((own) => own.filter(({ text }) => text.startsWith("-") && !moved.has(plain(text))))
      .map((line) => line.number);
  });
}

/** Of these tests that are gone, the ids of those that went with their code, each with that code in words. */
export async function removedWithCode(
  evidence: Evidence,
  gone: readonly TestResult[],
  secondsSpent?: number,
): Promise<Map<string, string>> {
  const { source, suite, base, isTest, policy, text, onStep } = evidence;
  const deleted = gone.some(({ runner }) => runner) ? await deletedLines(evidence) : new Map();
  if (deleted.size === 0 || (await obstacleTo(evidence))) return new Map();
  onStep?.("finding the code that only the removed tests ran");
  const [seconds, parsed] = [secondsFor(evidence, secondsSpent), text.files.flatMap(({ old }) => old ?? [])];
  return withExperiment({ source, suite, tree: base, isTest, seconds, parsed, fresh: policy?.fresh }, (experiment) =>
    measure(experiment, evidence, gone, deleted),
  );
}

async function measure(
  experiment: Experiment,
  { runs, base, lists }: Evidence,
  candidates: readonly TestResult[],
  deleted: Map<string, Set<number>>,
): Promise<Map<string, string>> {
  const side = experiment.side(base, runs.base.tests ?? []);
  const wanted = new Set(candidates.map(keyOf));
  const removed = side.tests.filter((test) => wanted.has(keyOf(test)));
  const subject = removed.length > 0 ? await experiment.survey(side, removed) : undefined;
  const isDeleted = ({ path, line }: Mutant) => deleted.get(path)?.has(line) === true;
  const found = new Map<string, string>();
  const planting =
    subject?.mutants.some(isDeleted) && (await experiment.plant(subject.mutants, [[side, removed]], subject));
  if (!subject || !planting) return found;

  const vanished = new Set(lists.vanished);
  const stays = ({ id }: TestResult) => !vanished.has(id);
  const onlyTheirs = () =>
    subject.mutants.filter((mutant) => {
      const reaching = planting.reaching(side, mutant);
      return reaching.length > 0 && !reaching.some(stays);
    });
  // Any test may run the code, so all are mapped. That stops as soon as none of the deleted code is theirs alone.
  const files = new Set(removed.map(({ file }) => file));
  for (const others of [side.tests.filter(({ file }) => files.has(file)), side.tests]) {
    if (!onlyTheirs().some(isDeleted) || !(await planting.map(side, others))) return found;
  }
  const exclusive = onlyTheirs();
  const functions = groupBy(subject.mutants, functionOf);
  // What is left of a function that no remaining test enters has lost its test, even where no test ran it.
  const isLeftUntested = (mutant: Mutant) => {
    const all = functions.get(functionOf(mutant)) ?? [];
    return !all.every(isDeleted) && !all.some((each) => planting.reaching(side, each).some(stays));
  };
  for (const test of removed) {
    const own = exclusive.filter((mutant) => planting.reaching(side, mutant).includes(test));
    if (own.length === 0 || !own.every(isDeleted) || own.some(isLeftUntested)) continue;
    const paths = [...new Set(own.map(({ path }) => path))].sort();
    const words = `code in ${paths.slice(0, MOST_NAMED).join(", ")}${paths.length > MOST_NAMED ? " and more" : ""}`;
    for (const { id } of candidates.filter((each) => keyOf(each) === keyOf(test))) found.set(id, words);
  }
  return found;
}
