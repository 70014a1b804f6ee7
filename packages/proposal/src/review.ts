import { existsSync, statSync } from "node:fs";
import { judgeText, type TextChange } from "@counterfoil/check";
import { hasErrors, type Limitation, plainText, readBounded, resolveInside } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import type { FilePatch, Hunk } from "@counterfoil/patch/internal";
import { readConfig } from "@counterfoil/receipts/internal";
import { examineProposal, type GateResult } from "./gate.js";

const MAX_FILE_BYTES = 50_000_000;
/** A hunk may claim any line number, and an excerpt is padded up to it. */
const MAX_LINE = 1_000_000;

export interface ReviewOptions {
  envelope: string | Uint8Array;
  proposal: string | Uint8Array;
  /** The project's folder, from which the patched files and counterfoil.json are read. Default: the current one. */
  dir?: string;
}

export interface Review extends GateResult {
  /** Present where some file could not be read in full. */
  limitations?: Limitation[];
}

export async function readProposal({ envelope, proposal, dir = "." }: ReviewOptions): Promise<Review> {
  const { ok, touched, findings, files: patches } = examineProposal(envelope, proposal);
  if (!ok) return { ok, touched, findings };
  const files = patches.flatMap((patch) => sidesOf(patch, textOn(dir, patch.from ?? patch.path)));
  const patched = new Map(files.map((file) => [file.path, file]));
  const change: TextChange = {
    files,
    read: async (path) => (patched.has(path) ? patched.get(path)?.after : textOn(dir, path)),
    async paths() {
      const tracked = (await new Git(dir).ask(["ls-files", "-z"]))?.split("\0").filter(Boolean) ?? [];
      return [...new Set([...tracked, ...patched.keys()])];
    },
  };
  const all = [...findings, ...(await judgeText(change, readConfig(dir)))];
  const excerpts = files.flatMap(({ path, isExcerpt }) => (isExcerpt ? path : [])).join(", ");
  const message = `These files are not here as the patch expects them, so only secrets and hidden characters were looked for: ${excerpts}.`;
  return {
    ok: !hasErrors(all),
    touched,
    findings: all,
    ...(excerpts && { limitations: [{ code: "change_unread", message }] }),
  };
}

function textOn(dir: string, path: string): string | undefined {
  try {
    const file = resolveInside(dir, path);
    return existsSync(file) && statSync(file).isFile() ? plainText(readBounded(file, MAX_FILE_BYTES)) : undefined;
  } catch {
    // The patch alone then stands for the file.
    return undefined;
  }
}

const linesOf = ({ body }: Hunk, without: "+" | "-") =>
  plainText(body)
    .split("\n")
    .slice(0, -1)
    .flatMap((line) => (line[0] === without || line[0] === "\\" ? [] : line.slice(1)));

function sidesOf({ kind, path, from, hunks }: FilePatch, onDisk: string | undefined): TextChange["files"] {
  const isNew = kind === "add" || (onDisk === undefined && hunks[0]?.oldStart === 0);
  const whole = isNew || onDisk !== undefined ? applied(isNew ? "" : (onDisk ?? ""), hunks) : undefined;
  const before = whole === undefined ? excerptOf(hunks, "+") : isNew ? undefined : onDisk;
  const after = kind === "delete" ? undefined : (whole ?? excerptOf(hunks, "-"));
  const isExcerpt = whole === undefined;
  if (from === undefined) return [{ path, before, after, isExcerpt }];
  return [...(kind === "rename" ? [{ path: from, before, isExcerpt }] : []), { path, after, isExcerpt }];
}

/** The lines that the hunks show of one side, with an empty line for each that they do not. */
function excerptOf(hunks: readonly Hunk[], without: "+" | "-"): string {
  let oldLine = 1;
  const parts = hunks.map((hunk) => {
    const gap = Math.max(0, Math.min(hunk.oldStart, MAX_LINE) - oldLine);
    oldLine += gap + hunk.oldLines;
    return "\n".repeat(gap) + [...linesOf(hunk, without), ""].join("\n");
  });
  return parts.join("");
}

/** Each hunk goes where its old lines are, nearest to the line that it names. Undefined if they are nowhere. */
function applied(text: string, hunks: readonly Hunk[]): string | undefined {
  const lines = text.split("\n");
  const parts: string[][] = [];
  let [done, drift] = [0, 0];
  for (const hunk of hunks) {
    const old = linesOf(hunk, "+");
    const named = old.length > 0 ? hunk.oldStart - 1 : hunk.oldStart;
    const fits = (start: number) => start >= done && old.every((line, offset) => lines[start + offset] === line);
    const likely = Math.min(named + drift, lines.length);
    let at: number | undefined;
    for (let away = 0; at === undefined && away <= lines.length; away++) at = [likely + away, likely - away].find(fits);
    if (at === undefined) return undefined;
    parts.push(lines.slice(done, at), linesOf(hunk, "-"));
    [done, drift] = [at + old.length, at - named];
  }
  return [...parts, lines.slice(done)].flat().join("\n");
}
