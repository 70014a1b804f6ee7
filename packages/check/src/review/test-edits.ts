// What a change did to one old test: to its own text, or to a snapshot, helper or data file that it uses.
import { oneLine } from "@counterfoil/core/internal";
import { quotedPair, type SourceFile, type SyntaxNode, signatureOf } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import type { EditedTest, Suspect } from "../experiments/edited-test.js";
import { successorOf } from "../experiments/edited-tests.js";
import { shapeOf } from "../experiments/new-logic.js";
import { helpersOf, supportOf } from "../experiments/support.js";
import { snapshotsOf } from "../experiments/suspects.js";
import { surplus } from "../reading/change.js";

/** A statement up to this long is shown whole, though only one of its lines changed. */
const SHORT = 160;
const MOST_QUOTED = 3;
const QUOTED = 80;
const ASSERTS = /assert|expect|should|\bt\.\w+\(/i;
/** The edit that is likeliest to make an old test fail comes first. */
const KINDS = ["snapshot", "test", "data", "helper", "names"] as const;

export interface TestEdit {
  kind: (typeof KINDS)[number];
  path: string;
  line?: number;
  /** What the edit took away and what it put in, assertions first. */
  before: string[];
  after: string[];
  /** All of the text that it is about, on both sides. */
  whole: string[];
}

interface Piece {
  code: string;
  line: number;
}

const linesOf = (text: string, first: number): Piece[] =>
  text
    .split("\n")
    .map((code, at) => ({ code: oneLine(code), line: first + at }))
    .filter(({ code }) => code !== "");

function piecesOf(node: SyntaxNode): Piece[] {
  const isShort = (each: SyntaxNode) =>
    each.named && /^(block|statements)$/.test(each.parent?.kind ?? "") && oneLine(each.text).length <= SHORT;
  const whole = node.walk((each) => !isShort(each)).filter((each) => isShort(each) && each.line < each.endLine);
  const isApart = ({ line }: Piece) => !whole.some((each) => each.line <= line && line <= each.endLine);
  return [
    ...linesOf(node.text, node.line).filter(isApart),
    ...whole.map(({ text, line }) => ({ code: oneLine(text), line })),
  ].sort((a, b) => a.line - b.line);
}

function compare(kind: TestEdit["kind"], path: string, old: Piece[], now: Piece[]): TestEdit {
  const codeOf = ({ code }: Piece) => code;
  const [lost, gained] = [surplus(old, now, codeOf), surplus(now, old, codeOf)];
  const listed = (pieces: Piece[]) =>
    [...new Set(pieces.map(codeOf))].sort((a, b) => Number(ASSERTS.test(b)) - Number(ASSERTS.test(a)));
  const whole = [old, now].map((pieces) => pieces.map(codeOf).join("\n"));
  return { kind, path, line: (gained[0] ?? now[0])?.line, before: listed(lost), after: listed(gained), whole };
}

export const sizeOf = ({ before, after }: TestEdit) => before.length + after.length;

/** By whole statements, unless single lines say the same in fewer. */
function compareCode(kind: TestEdit["kind"], path: string, old: SyntaxNode[], now: SyntaxNode[]): TestEdit {
  const by = (split: (node: SyntaxNode) => Piece[]) => compare(kind, path, old.flatMap(split), now.flatMap(split));
  const [statements, lines] = [by(piecesOf), by(({ text, line }) => linesOf(text, line))];
  const whole = [old, now].map((nodes) => nodes.map(signatureOf).join());
  return { ...(sizeOf(lines) > 0 && sizeOf(lines) < sizeOf(statements) ? lines : statements), whole };
}

/** Many tests may use one file, and it may be long. */
const fileEdits = new WeakMap<Suspect["cause"], TestEdit>();

function editFor(doubt: Suspect, results: readonly TestResult[]): TestEdit {
  const { cause, source, definition, direct } = doubt;
  const { path, before = "", after = "" } = cause;
  const next = successorOf(doubt);
  if (direct) {
    const [old, now] = [definition.nodes, next?.nodes ?? []];
    const kind = old.map(shapeOf).join() === now.map(shapeOf).join() ? "names" : "test";
    return compareCode(kind, path, old, now);
  }
  const snapshots = snapshotsOf(cause, results);
  if (snapshots) {
    const [old = [], now = []] = snapshots.map((entries) => entries.flatMap(({ text, line }) => linesOf(text, line)));
    return compare("snapshot", path, old, now);
  }
  if (path === source.path && cause.now) {
    const used = (file: SourceFile, test = definition) =>
      next ? [...helpersOf(file, test, cause.isTest)] : supportOf(file, cause.isTest);
    const edit = compareCode("helper", path, used(source), used(cause.now, next));
    if (sizeOf(edit) > 0) return edit;
  }
  const edit =
    fileEdits.get(cause) ?? compare(cause.old ? "helper" : "data", path, linesOf(before, 1), linesOf(after, 1));
  fileEdits.set(cause, edit);
  return edit;
}

export function editsOf({ doubts, results }: EditedTest): TestEdit[] {
  return doubts.map((doubt) => editFor(doubt, results)).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** Looks up the edits that bear on a test, by its id. */
export function editFinder(edited: readonly EditedTest[] = []): (id: string | undefined) => TestEdit[] {
  const byId = new Map(edited.flatMap((test) => test.results.map(({ id }) => [id, test] as const)));
  const known = new Map<EditedTest, TestEdit[]>();
  return (id = "") => {
    const test = byId.get(id);
    if (test && !known.has(test)) known.set(test, editsOf(test));
    return (test && known.get(test)) ?? [];
  };
}

/** The edit in a few words, to follow "in the test," or the like. Undefined if no line tells of it. */
export function editInWords({ before, after }: TestEdit): string | undefined {
  const [old = "", now = ""] = [before, after].map((lines) => lines.slice(0, MOST_QUOTED).join(" "));
  const [lost, gained] = quotedPair(old, now, QUOTED);
  if (before.length === 0) return after.length === 0 ? undefined : `${gained} was added`;
  return after.length === 0 ? `${lost} was taken out` : `${lost} became ${gained}`;
}

/** Where an edit is, for one test. */
export const placeInWords = ({ kind, path }: TestEdit) =>
  kind === "snapshot" ? "its snapshot" : kind === "test" || kind === "names" ? "the test" : path;

/** Equal for edits that take away and put in the same words, wherever they are. */
export function gistOf({ before, after }: TestEdit): string {
  const [old = [], now = []] = [before, after].map((lines) => lines.join(" ").match(/[\p{L}\p{N}_]+|\S/gu) ?? []);
  const differences = [surplus(old, now, String), surplus(now, old, String)].map((words) => [...new Set(words)].sort());
  return JSON.stringify(differences.flat().length > 0 ? differences : [before, after]);
}
