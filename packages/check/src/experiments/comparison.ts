// Did an edited test get weaker? It did if its old form catches a bug that the whole new suite misses.
// The first bug to try is the one that the test was written for. After that, search.ts tries mutants.
import { keyOf, type Subject } from "@counterfoil/experiment/internal";
import type { EditedTest } from "./edited-test.js";
import { byKey } from "./edited-tests.js";
import { type Context, wordsIn } from "./experiment.js";
import { restoreOldBugs } from "./old-bugs.js";
import { pointersOf, rankMutants } from "./pointers.js";
import { Search } from "./search.js";

const NEEDS_SERVICE = "If it needs a service that wrong code cannot harm, pass --allow-services";

/** A word that the test expected and no longer does, with the component whose markup holds it. */
function lostMarkup(test: EditedTest, subject: Subject): [word: string, path?: string] | undefined {
  const { words } = pointersOf([test]);
  const texts = test.definition.nodes.flatMap((node) => node.all("string")).flatMap(({ text }) => wordsIn(text));
  const word = texts.find((each) => words.has(each) && subject.markupWith(each));
  return word === undefined ? undefined : [word, subject.markupWith(word)];
}

/** Gives each of these tests its outcome. */
export async function compareTests(context: Context, edited: EditedTest[]): Promise<void> {
  const { experiment, old, now, touched } = context;
  const runnable = byKey(old.tests);
  const open = () => edited.filter(({ outcome }) => outcome === undefined);
  const giveUp = (tests: EditedTest[], reason: string) => {
    for (const test of tests) Object.assign(test, { outcome: "undecided", reason });
  };
  const oldOf = ({ results }: EditedTest) => results.flatMap((result) => runnable.get(keyOf(result)) ?? []);
  for (const test of edited) Object.assign(test, { outcome: undefined, reason: undefined, bug: undefined });
  giveUp(
    open().filter((test) => oldOf(test).length < test.results.length),
    "its runner cannot run it by itself, or it is flaky",
  );

  const ids = new Set(open().flatMap(({ results }) => results.map(({ id }) => id)));
  const successors = [...new Set([...now.tests.filter(({ id }) => ids.has(id)), ...touched])];
  const pointers = pointersOf(open());
  if (open().length === 0) return;
  const [subject, fixedLines] = await Promise.all([
    experiment.survey(old, [...new Set(open().flatMap(oldOf))], pointers.words),
    restoreOldBugs(context, open(), oldOf, successors),
  ]);
  if (open().length === 0) return;

  const planting =
    subject &&
    (await experiment.plant(
      subject.mutants,
      [
        [now, successors],
        [old, subject.tests.filter((test) => !subject.failureOf(test))],
      ],
      subject,
    ));
  for (const test of subject && planting ? open() : []) {
    const heirs = successors.filter(({ id }) => test.results.some((result) => result.id === id));
    const failures = [
      ...oldOf(test).map((each) => subject?.failureOf(each) ?? planting?.failureOf(old, each)),
      ...heirs.map((each) => planting?.failureOf(now, each)),
    ];
    const failure = failures
      .find((each) => each !== undefined)
      ?.replace(/\s+/g, " ")
      .slice(0, 200);
    if (failure !== undefined)
      giveUp([test], `it fails in a mutant's sandbox even with no mutant (${failure}). ${NEEDS_SERVICE}`);
  }
  if (subject && planting) {
    const searched = open();
    const search = new Search(
      context,
      subject,
      planting,
      new Map(open().map((test) => [test, oldOf(test)])),
      successors,
    );
    await search.run(await rankMutants(planting, subject, { ...pointers, fixedLines }, old));
    await planting.close();
    for (const test of searched.filter(({ outcome }) => outcome === "no_weaker")) {
      const [word, path] = lostMarkup(test, subject) ?? [];
      if (path)
        giveUp([test], `it no longer names "${word}", which is in the markup of ${path}, where no mutant is planted`);
    }
  }
  const { tried, planned } = experiment.counts;
  giveUp(
    open(),
    `the time ran out, with ${tried} of ${planned} mutants tried. Run the check again to go on from there`,
  );
}
