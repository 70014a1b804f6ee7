import type { Finding } from "@counterfoil/core";
import { readGitHeader, readPlainHeader } from "./headers.js";
import { readHunks } from "./hunks.js";
import type { FilePatch } from "./model.js";
import { unsafePathReason } from "./names.js";
import { PatchReader } from "./reader.js";

export interface ParsedPatch {
  /** False if any finding is an error. `files` is then only good for telling the author what else is wrong. */
  ok: boolean;
  files: FilePatch[];
  /** `line` counts lines of the patch. */
  findings: Finding[];
}

/** Reads what `git diff`, `git format-patch` and `diff -u` write, and a model's imitation where it has one meaning. */
export function parsePatch(input: string | Uint8Array): ParsedPatch {
  const reader = new PatchReader(input);
  const files: FilePatch[] = [];
  skipProse(reader, false);
  while (!reader.done) {
    const file = reader.startsWith("diff --git ") ? readGitHeader(reader) : readPlainHeader(reader);
    checkPaths(reader, file);
    const hasHunks = reader.startsWith("@@");
    file.hunks = readHunks(reader, file.path);
    checkContent(reader, file, hasHunks);
    files.push(file);
    skipProse(reader, true);
  }
  const { findings } = reader;
  const failed = () => findings.some(({ severity }) => severity === "error");
  if (files.length === 0 && !failed()) {
    reader.report("error", "not_a_diff", 'no unified diff was found; a file starts with "diff --git" or "--- "', 1);
  }
  return { ok: !failed(), files, findings };
}

const FOREIGN_LINES: [pattern: RegExp, code: string, message: string][] = [
  [/^@@/, "malformed_hunk", "this hunk has no file header directly above it, or text interrupts the one before"],
  [/^diff --(cc|combined) /, "unsupported_diff", "a merge's combined diff cannot be applied; diff against one parent"],
  [/^\*{15}|^\*\*\* (Begin Patch|\w+ File:)/, "unsupported_diff", "this is not the unified format; use git diff"],
  [/^(Binary files .* differ|GIT binary patch)$/, "unsupported_diff", "a binary change needs git's header lines"],
  [/^Only in \S.*?: ./, "unsupported_diff", "this file's content is not in the diff; make it again with diff -N"],
];

/** Text between files is ignored, as git ignores it, unless it looks like a change that would then be lost. */
function skipProse(reader: PatchReader, followsFile: boolean): void {
  let strayMarks = followsFile ? /^[-+]/ : undefined;
  let reported = false;
  while (!reader.done && !reader.startsWith("diff --git ") && !reader.namesAt()) {
    const number = reader.lineNumber;
    const line = reader.take();
    // A list in a closing remark starts after an empty line or a fence; a mail's message may hold anything.
    if (line === "--" || /^From [0-9a-f]{40}/.test(line)) strayMarks = undefined;
    else if (strayMarks && (line === "" || line.startsWith("```"))) strayMarks = /^(\+|-(?! \S|-*$))/;
    if (reported) continue;
    const foreign = FOREIGN_LINES.find(([pattern]) => pattern.test(line));
    if (foreign) reader.report("error", foreign[1], foreign[2], number);
    else if (strayMarks?.test(line)) {
      const message = "this line looks like a change but is in no hunk; a line above it may have lost its first mark";
      reader.report("error", "malformed_hunk", message, number);
    } else continue;
    reported = true;
  }
}

function checkPaths(reader: PatchReader, file: FilePatch): void {
  for (const key of ["from", "path"] as const) {
    const path = file[key];
    const reason = path === undefined ? undefined : unsafePathReason(path);
    if (path === undefined || reason === undefined) continue;
    file[key] = path.toWellFormed();
    reader.report("error", "unsafe_path", `the patch may not name this path: ${reason}`, file.line, file[key]);
  }
}

function checkContent(reader: PatchReader, file: FilePatch, hasHunks: boolean): void {
  const refuse = (code: string, message: string) => reader.report("error", code, message, file.line, file.path);
  const { kind, hunks, oldMode, newMode } = file;
  if (kind === "add" && (hunks.length > 1 || hunks[0]?.oldLines)) {
    refuse("malformed_hunk", 'a new file takes one hunk, with "+" before every line');
  }
  if (kind === "delete" && (hunks.length > 1 || hunks[0]?.newLines)) {
    refuse("malformed_hunk", 'a deleted file takes one hunk, with "-" before every line');
  }
  const statesChange =
    kind === "modify" ? newMode !== undefined && newMode !== oldMode : Boolean(file.from ?? oldMode ?? newMode);
  if (!hasHunks && !file.binary && !statesChange) refuse("empty_change", "the file's header is followed by no change");
}
