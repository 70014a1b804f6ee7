import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { relativeInside } from "@counterfoil/core/internal";
import { type SettingsEdit, save, textOf } from "../save.js";
import { askGit } from "./git.js";

/** Whether `receipts` is the project's own, so that to ignore it would hide the project's files. */
export function isTaken(dir: string): boolean {
  const folder = join(dir, "receipts");
  if (!existsSync(folder)) return false;
  if (!statSync(folder).isDirectory()) return true;
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.length > 0 && !names.some((name) => name.endsWith("ledger.jsonl"));
}

/** Keeps the receipts folder out of `git status`. Undefined if it is already, or if the project commits its receipts. */
export function ignoreReceipts(dir: string, out: string): SettingsEdit | undefined {
  const inside = relativeInside(resolve(dir), resolve(dir, out));
  if (!inside || askGit(dir, "--literal-pathspecs", "ls-files", "--", inside)) return undefined;
  // A rule in the user's own settings would not reach their teammates.
  const source = askGit(dir, "check-ignore", "--verbose", "--", `${inside}/ledger.jsonl`);
  if (
    /^(?!\/)(.*\/)?\.gitignore:\d+:[^!]/.test(source ?? "") &&
    askGit(dir, "check-ignore", "--", `${inside}/a.json`)
  ) {
    return undefined;
  }
  const path = join(dir, ".gitignore");
  const before = textOf(path);
  const text = before ?? "";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const rule = `/${inside.replace(/[\\*?[]/g, "\\$&")}/`;
  const notes = text === "" ? [] : [`only the line ${rule} was added to it`];
  return save(path, before, `${text}${/(^|\n)$/.test(text) ? "" : newline}${rule}${newline}`, false, notes);
}
