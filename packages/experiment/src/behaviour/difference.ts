// An example, in words.
import type { CallResult } from "@counterfoil/runners/internal";
import type { TestResult } from "@counterfoil/trial";
import type { Example } from "./examples.js";
import { changedAt } from "./explore.js";
import { type Paste, pasteFor } from "./paste.js";
import type { Recording } from "./record.js";
import { isPython, spell, spellCall, spellFacet } from "./spelling.js";
import type { Target } from "./targets.js";
import { ERROR } from "./trials.js";
import { facetsOf, isPlain, RESULT } from "./values.js";
import type { Watched } from "./watch.js";

export interface Difference {
  /** The changed function that the input reaches, and the first edited line on its way. */
  name: string;
  path: string;
  line: number;
  /** The call, as source. */
  input: string;
  before: Deed;
  after: Deed;
  /** The test that built the objects in the input, if it has any. */
  builtBy?: TestResult;
  paste?: Paste;
  /** The tests, of those that were watched, that pass through the same edits. */
  reachedBy: TestResult[];
}

/** What a call did, to follow its text: `returned 3`, or in the present tense `returns 3`. */
export interface Deed {
  past: string;
  present: string;
}

const VERBS = {
  return: ["returned", "returns"],
  raise: ["raised", "raises"],
  throw: ["threw", "throws"],
  leave: ["left", "leaves"],
};
const LONGEST = 200;

/** Two long texts are cut to the stretch in which they part. */
function around(text: string, other: string): string {
  const parting = text.split("").findIndex((each, at) => each !== other[at]);
  const from =
    Math.max(text.length, other.length) > LONGEST
      ? Math.max(0, (parting < 0 ? text.length : parting) - LONGEST / 2)
      : 0;
  return `${from > 0 ? "…" : ""}${text.slice(from, from + LONGEST).toWellFormed()}${text.length > from + LONGEST ? "…" : ""}`;
}

function inWords({ how, what }: Done, other: Done): Deed {
  const [past = "", present = ""] = VERBS[how].map(
    (verb) => `${verb} ${around(what, how === other.how ? other.what : "")}`,
  );
  return { past, present };
}

interface Done {
  how: keyof typeof VERBS;
  what: string;
}

function deedOf(result: CallResult, facet: string, target: Target): Done {
  const { raised, message, returned } = result;
  if (raised)
    return {
      how: isPython(target) ? "raise" : "throw",
      what: `${raised[0] ?? "an object"}${message ? `: ${message}` : ""}`,
    };
  if (facet === ERROR && target.calls.roleOf(target.node) === "constructor")
    return { how: "return", what: "an object" };
  const what = spell(facet === ERROR ? returned : facetsOf(result).get(facet), isPython(target));
  if (facet === ERROR || facet === RESULT) return { how: "return", what };
  return facet.startsWith(RESULT)
    ? { how: "return", what: `an object whose ${facet.slice(RESULT.length + 1)} is ${what}` }
    : { how: "leave", what: `${spellFacet(target, facet)} as ${what}` };
}

export async function differenceOf(
  example: Example,
  watched: Watched,
  { reach }: Recording,
  read: (path: string) => Promise<string>,
): Promise<Difference> {
  const { tried, facet, cause } = example;
  const { target, tests } = tried.seed;
  const changed = changedAt(cause, watched);
  const own = changed.find((each) => each === target) ?? changed[0] ?? target;
  const blocks = cause.flatMap((point) => (watched.points[point]?.isOld === false ? point : []));
  const edits = own.edits.filter((edit) => edit.ancestors().includes(own.node));
  const edit = edits.find((each) => blocks.some((point) => watched.points[point]?.node === each.enclosing("block")));
  const wanted = blocks.length > 0 ? blocks : changed.map(({ id }) => -id);
  const [before, after] = [deedOf(tried.old.result, facet, target), deedOf(tried.now.result, facet, target)];
  const file = tests[0]?.file ?? "";
  const paste = pasteFor(example, { path: file, text: await read(file) });
  return {
    ...{ name: own.name, path: own.file.path, line: (edit ?? edits[0] ?? own.node).line },
    input: around(spellCall(target, tried.call), ""),
    before: inWords(before, after),
    after: inWords(after, before),
    ...(!isPlain(tried.call) && !paste && { builtBy: tests[0] }),
    ...(paste && { paste }),
    reachedBy: [...reach].flatMap(([test, points]) => (wanted.some((point) => points.has(point)) ? test : [])),
  };
}

/** `between` stands between what the other version did and what this one does. */
export function sentenceOf({ input, before, after, builtBy }: Difference, between?: string): string {
  const objects = builtBy ? `, with the objects that ${builtBy.id} builds,` : "";
  return `${input}${objects} ${before.past}${between ? ` ${between}` : ", and now"} ${after.present}`;
}
