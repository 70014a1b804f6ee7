import type { Finding } from "@counterfoil/core";
import { isCopied, isOwnCode } from "@counterfoil/mutate/internal";
import { parseSource, type SourceFile } from "@counterfoil/syntax";
import { quoted } from "@counterfoil/syntax/internal";

export interface ChangedText {
  path: string;
  /** Undefined on the side where the file is absent. */
  before?: string;
  after?: string;
  isTest: boolean;
  /** The user's own git would not commit it, so no receipt may hold its text. */
  isPrivate?: boolean;
}

/** The project as the change leaves it. */
export interface Head {
  paths(): Promise<string[]>;
  read(path: string): Promise<string | undefined>;
  isTest(path: string): boolean;
}

export interface ChangedFile extends ChangedText {
  /** The two sides as trees, where the language has a grammar. */
  old?: SourceFile;
  now?: SourceFile;
}

export interface ChangeText {
  files: ChangedFile[];
  /** Changed files that are past the limits, and so are not among `files`. */
  unread?: string[];
  head: Head;
}

export type Codes = Record<string, { meaning: string; remedy: string }>;

export interface ReadingRule {
  codes: Codes;
  inspect(change: ChangeText): Finding[] | Promise<Finding[]>;
}

export type Side = "before" | "after";

/** Whether a file is the project's own source code, and not a test, an example, a setting or a vendored copy. */
export function isProduct({ path, isTest, before, after }: ChangedText): boolean {
  return !isTest && isOwnCode(path, before ?? after);
}

const WRITTEN_BY_TOOLS = /(^|\/)([^/]*[.-]lock(\.\w+)?|go\.sum|npm-shrinkwrap\.json)$|\.(svg|map|ipynb|min\.js)$/;

/** Whether a tool wrote a file that is full of digests, or of pictures spelt as text. */
export const isWrittenByTool = (path: string) => WRITTEN_BY_TOOLS.test(path);

/** Whether a file is one that nobody edits: a lock file, a vendored copy, or generated code that says so. */
export const isGenerated = (path: string, text?: string) =>
  isWrittenByTool(path) || isCopied(path) || !isOwnCode("file", text);

/** Past this many characters, a file is not parsed or shown, and is searched only where it changed. */
export const isLarge = ({ before = "", after = "" }: ChangedText) => Math.max(before.length, after.length) > 2_000_000;

export async function parseSides(file: ChangedText): Promise<ChangedFile> {
  const parse = (text?: string) =>
    text === undefined || isCopied(file.path) ? undefined : parseSource(file.path, text);
  return { ...file, old: await parse(file.before), now: await parse(file.after) };
}

/** What is in `after` more often than in `before`. */
export function surplus<T>(after: readonly T[], before: readonly T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of before.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return after.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

/** What `find` sees in the changed files and did not see before. Code that only moved is not new. */
export function added<T extends { key: string }>(
  files: readonly ChangedFile[],
  find: (source: SourceFile, file: ChangedFile) => T[],
): (T & { file: ChangedFile })[] {
  const sides = files.map((file) => {
    const [old = [], now = []] = [file.old, file.now].map((source) => (source ? find(source, file) : []));
    const keyOf = ({ key }: T) => key;
    return { gone: surplus(old, now, keyOf), come: surplus(now, old, keyOf).map((item) => ({ ...item, file })) };
  });
  const come = sides.flatMap((side) => side.come);
  const fresh = new Set(
    surplus<T>(
      come,
      sides.flatMap(({ gone }) => gone),
      ({ key }) => key,
    ),
  );
  return come.filter((item) => fresh.has(item));
}

/** The numbers, from 1, of the lines that the file did not have, however they were indented. */
export function newLines({ before = "", after = "" }: Pick<ChangedText, "before" | "after">): Set<number> {
  const numbered = (text: string) => text.split("\n").map((line, at) => ({ line: line.trim(), at }));
  return new Set(surplus(numbered(after), numbered(before), ({ line }) => line).map(({ at }) => at + 1));
}

export const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;

/** Code, short and on one line, for a message. */
export const quote = (code: string, longest = 80) => quoted(code, longest);
