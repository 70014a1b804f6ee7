import type { Finding } from "@counterfoil/core";
import { shortened } from "@counterfoil/core/internal";
import type { FilePatch } from "@counterfoil/patch";
import type { DiffExtension } from "@counterfoil/receipts/internal";
import { findCredentials, type Redactor } from "@counterfoil/redact";
import { languageOf } from "@counterfoil/syntax";
import { type ChangedText, isLarge, lineAt } from "./change.js";

/** A receipt is no place for a large change. */
const MOST_CHARACTERS = 200_000;
const LONGEST_LINE = 400;

/** A private key spans lines, and no single line looks like a secret. */
function secretLines(text = ""): Set<number> {
  const spans = findCredentials(text).map(({ start, end }) => [lineAt(text, start), lineAt(text, end)] as const);
  return new Set(spans.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at)));
}

function hunksOf({ hunks }: FilePatch, { before, after }: ChangedText, redactor: Redactor) {
  const [hiddenBefore, hiddenAfter] = [secretLines(before), secretLines(after)];
  let growth = 0;
  return hunks.map(({ oldStart, oldLines, newLines, body }) => {
    const old_start = oldLines === 0 ? oldStart + 1 : oldStart;
    const new_start = old_start + growth;
    growth += newLines - oldLines;
    let [oldLine, newLine] = [old_start, new_start];
    const marked = Buffer.from(body)
      .toString()
      .split(/\r?\n/)
      .filter((line) => /^[ +-]/.test(line));
    const lines = marked.map((line) => {
      const mark = line.charAt(0);
      const hidden = [mark !== "+" && hiddenBefore.has(oldLine++), mark !== "-" && hiddenAfter.has(newLine++)];
      const text = hidden.includes(true) ? "[REDACTED]" : redactor.text(line.slice(1));
      return mark + shortened(text, LONGEST_LINE);
    });
    return { old_start, new_start, lines };
  });
}

/** The lines of the files that findings point to and, as far as there is room, of the other source files. */
export function shownDiff(
  patches: readonly FilePatch[],
  files: readonly ChangedText[],
  findings: readonly Finding[],
  redactor: Redactor,
): DiffExtension {
  const pointed = new Set(findings.filter(({ line }) => line).map(({ path }) => path));
  const wanted = [
    ...patches.filter(({ path }) => pointed.has(path)),
    ...patches.filter(({ path }) => !pointed.has(path) && languageOf(path)),
  ];
  let room = MOST_CHARACTERS;
  const shown = wanted.flatMap((patch) => {
    const file = files.find(({ path }) => path === patch.path);
    const size = patch.hunks.reduce((sum, { body }) => sum + body.length, 0);
    if (!file || file.isPrivate || isLarge(file) || size === 0 || size > room) return [];
    room -= size;
    return { path: patch.path, hunks: hunksOf(patch, file, redactor) };
  });
  return { files: shown, files_left_out: patches.length - shown.length };
}
