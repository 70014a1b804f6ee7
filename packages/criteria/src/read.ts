import { CounterfoilError, plainText } from "@counterfoil/core/internal";
import { FORMATS } from "./formats/index.js";
import { type Block, readBlocks } from "./markdown.js";
import type { Criterion, Format, Spec } from "./model.js";
import { skippedIn } from "./skipped.js";
import { ACCEPTANCE_CRITERIA } from "./vocabulary.js";

/** Some 10,000 criteria. */
export const MAX_SPEC_BYTES = 4 * 1024 * 1024;

const MARKDOWN = /\.(md|markdown|mdx)$/i;
/** Templates, samples and instructions for agents show what criteria look like, and promise nothing. */
const NOT_A_PROMISE =
  /(^|\/)(node_modules|vendor|third[_-]party|dist|_*templates?|_*fixtures?_*|testdata|archived?|skills|prompts|\.(?!kiro\/|specify\/)[^/]+)\/|template[^/]*$|(^|\/)(AGENTS|CLAUDE|GEMINI|CONTRIBUTING|CHANGELOG)\.md$/i;

/** Whether a file of this name may hold current criteria. Its text then decides. */
export function maybeSpec(path: string): boolean {
  if (FORMATS.some(({ aside }) => aside?.test(path))) return false;
  // A feature may well be called "templates" or "skills".
  if (FORMATS.some(({ home }) => home?.test(path)))
    return !NOT_A_PROMISE.test(path.replace(/(^|\/)(specs|changes|features)\/.*|[^/]*$/, "$1"));
  return MARKDOWN.test(path) && !NOT_A_PROMISE.test(path);
}

/**
 * The criteria in a file of any known format, or undefined if it has nothing of the kind. Throws `spec_unreadable` and `too_large`.
 * With `found`, the file turned up in a search, so away from a format's home it must announce acceptance criteria.
 */
export async function readSpec(
  path: string,
  content: string | Uint8Array,
  { found = false } = {},
): Promise<Spec | undefined> {
  const atHome = FORMATS.find(({ home }) => home?.test(path));
  // Text pasted from a web page has no-break spaces, after which Markdown sees no list or heading.
  const text = plainText(content).replaceAll("\u00a0", " ");
  if (found && !atHome && !ACCEPTANCE_CRITERIA.test(text)) return undefined;
  if (content.length > MAX_SPEC_BYTES)
    throw new CounterfoilError("too_large", `it is larger than ${MAX_SPEC_BYTES / 2 ** 20} MiB; split it`);
  let parsed: Block[] | undefined;
  const blocks = () => (parsed ??= readBlocks(text));
  const attempts = [
    ...(atHome ? [{ format: atHome, isAtHome: true }] : []),
    ...FORMATS.filter((format) => format !== atHome).map((format) => ({ format, isAtHome: false })),
    // A file that the user names may be in a language that we do not know.
    ...(found ? [] : FORMATS.map((format) => ({ format, isAtHome: true }))),
  ];
  const specOf = (format: Format, criteria: Criterion[]): Spec => {
    const document = { path, text, blocks, isAtHome: format === atHome };
    const skipped = format.skipped?.(document, criteria) ?? skippedIn(blocks(), criteria);
    return { path, format: format.name, criteria, skipped, removes: format.removes?.(document) ?? [] };
  };
  for (const { format, isAtHome } of attempts) {
    const criteria = await format.read({ path, text, blocks, isAtHome });
    if (criteria.length > 0) return specOf(format, criteria);
  }
  const empty = atHome && specOf(atHome, []);
  return empty && empty.skipped.length + empty.removes.length > 0 ? empty : undefined;
}
