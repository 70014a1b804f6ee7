// What makes a prompt unfair: it gives the fix away, leads to it, or asks for nothing.
import { decodeText, type Finding } from "@counterfoil/core/internal";
import type { Task } from "./model.js";
import { isProse } from "./repository/prose.js";

interface Edit {
  path: string;
  /** Lines of code. `around` holds those that stay. */
  removed: string[];
  added: string[];
  around: string[];
}

/** Less than this, such as `return null;` without its spaces, turns up in a prompt by chance. */
const TELLING = /^(?=.*[-+*/%<>=(?]).{9}|^.{20}/;
const TOKENS = /[\p{L}\p{N}_$]+|[<>=!]=+|&&|\|\||\?\?|[-+*/%<>]/gu;
const ORDERS_EDIT =
  /\b(replac|renam|chang|swap|switch|substitut|correct|remov|delet|drop|us)(e|es|ed|ing|s)?\b|instead of|rather than|, not |typo|[-=]>|→|\bs\//i;
const ORDERS_INSERTION = /\b(add|insert|append|include)(s|ed|ing)?\b/i;
const MOST_INSERTED_LINES = 2;
const LEADS_TO_FIX =
  /\bhttps?:\S+\/(pull|pulls|commit|commits|merge_requests)\/\w+|\b(pull request|PR) #?\d+|\(#\d+\)$/im;
/** Words that any commit's message could hold. */
const FILLER = new Set(
  `a add added address adjust again an and another branch bug bugfix bugs case change changed changes chore clean cleanup
  close closes code comment comments commit edge error errors failing failure feat feedback few fix fixed fixes fixing
  fixup for from hotfix improve improvements in into issue issues it it's lint main make master merge minor misc more now
  of on oops pass patch please pr problem pull refactor regression request resolve resolved resolves review see small some
  step stuff test tests that the thing things this to tweak typo up update updated updates various wip with work works`.split(
    /\s+/,
  ),
);

export function promptFindings(task: Task): Finding[] {
  const prompt = decodeText(task.prompt);
  const edits = editsOf(task).filter(({ path }) => !isProse(path));
  const quotes = edits.flatMap((edit) => quoted(prompt, edit));
  const fixCommit = task.format === "repository" ? task.manifest.fix_commit : undefined;
  const lead = fixCommit && prompt.includes(fixCommit.slice(0, 7)) ? "its commit" : LEADS_TO_FIX.exec(prompt)?.[0];
  const warnings: [applies: unknown, code: string, message: string][] = [
    [
      quotes.length === 0 && dictates(prompt, edits),
      "prompt_dictates_fix",
      "the prompt spells out the edit, so a script could make it with no grasp of the bug",
    ],
    [lead, "prompt_names_fix", `the prompt leads to the fix: it names ${lead}`],
    [asksNothing(prompt), "prompt_asks_nothing", "the prompt does not say what is wrong, or what is wanted"],
  ];
  return [
    ...quotes,
    ...warnings.flatMap(([applies, code, message]): Finding[] =>
      applies ? [{ code, severity: "warning", message }] : [],
    ),
  ];
}

function quoted(prompt: string, { path, removed, added, around }: Edit): Finding[] {
  const squeezed = (text: string) => text.replace(/\s+/g, "");
  const lines = prompt.split("\n").map(squeezed);
  const whole = lines.join("");
  const known = new Set([...removed, ...around].map(squeezed));
  const quote = added
    .map(squeezed)
    .filter((line) => !known.has(line))
    .flatMap((line) => [line, line.replace(/^return|[;,{:]$/g, "")])
    .find((line) => TELLING.test(line) && whole.includes(line));
  if (quote === undefined) return [];
  const line = lines.findIndex((each) => each.includes(quote)) + 1;
  const message = `${line > 0 ? `line ${line} of ` : ""}the prompt quotes a line that the fix adds to ${path}`;
  return [{ code: "prompt_quotes_fix", severity: "warning", message }];
}

/** Whether the prompt orders an edit, and holds every word and operator that the fix brings. */
function dictates(prompt: string, edits: readonly Edit[]): boolean {
  const tokensOf = (lines: string[]) => lines.join("\n").toLowerCase().match(TOKENS) ?? [];
  const surplus = (some: string[], others: string[]) => {
    const counts = new Map<string, number>();
    for (const token of tokensOf(some)) counts.set(token, (counts.get(token) ?? 0) + 1);
    for (const token of tokensOf(others)) counts.set(token, (counts.get(token) ?? 0) - 1);
    return [...counts].flatMap(([token, count]) => (count > 0 ? token : []));
  };
  const told = new Set(tokensOf([prompt]));
  const isTold = (token: string) => told.has(token);
  const [removed, added] = [edits.flatMap((each) => each.removed), edits.flatMap((each) => each.added)];
  const [gone, come] = [surplus(removed, added), surplus(added, removed)];
  if (gone.length > 0)
    return ORDERS_EDIT.test(prompt) && (come.length > 0 ? come.every(isTold) && gone.some(isTold) : gone.every(isTold));
  if (removed.length > 0) return false;
  // One more entry in a list takes all but its key from its neighbours.
  const nearby = new Set(tokensOf(edits.flatMap((each) => each.around)));
  const novel = come.filter((token) => !nearby.has(token));
  return (
    ORDERS_INSERTION.test(prompt) && added.length <= MOST_INSERTED_LINES && novel.length > 0 && novel.every(isTold)
  );
}

function asksNothing(prompt: string): boolean {
  const text = prompt
    .toLowerCase()
    .replace(/https?:\S+|\b[a-z]+-\d+\b|\b[0-9a-f]{7,}\b|^merge (branch|pull) .*|^\w+\(.*?\)!?:/gm, " ");
  const segments = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text.slice(0, 2000))];
  return segments.filter(({ segment }) => /\p{L}/u.test(segment) && !FILLER.has(segment)).length < 2;
}

function editsOf(task: Task): Edit[] {
  const linesOf = (bytes: Uint8Array | undefined) => decodeText(bytes ?? new Uint8Array()).split("\n");
  const code = (lines: string[]) => lines.filter((line) => !/^\s*(#|\/\/|\/?\*|$)/.test(line));
  if (task.format === "codevetter") {
    return task.fix.map(({ path, content }) => {
      const [before, after] = [code(linesOf(task.files.get(path))), code(linesOf(content))];
      const [old, now] = [new Set(before), new Set(after)];
      const removed = before.filter((line) => !now.has(line));
      return { path, removed, added: after.filter((line) => !old.has(line)), around: before };
    });
  }
  return task.fix.map(({ path, hunks }) => {
    const lines = hunks.flatMap(({ body }) => linesOf(body));
    const marked = (mark: string) => code(lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1)));
    return { path, removed: marked("-"), added: marked("+"), around: marked(" ") };
  });
}
