import { printable } from "@counterfoil/core/internal";
import type { SettingsEdit } from "@counterfoil/hooks";
import { EXIT, type Flags, type Outcome } from "../../frame/command.js";
import { DIR_FLAG } from "../shared-flags.js";

export const SETTINGS_FLAGS = {
  ...DIR_FLAG,
  "dry-run": { help: "Print the settings as they would be, and change nothing" },
} as const satisfies Flags;

export function settingsOutcome(edit: SettingsEdit): Outcome {
  const { path, changed, dry_run, text, notes } = edit;
  const [would, did] = text === null ? ["would remove", "removed"] : ["would write", "wrote"];
  const summary = changed ? `${dry_run ? would : did} ${path}` : `${path} needs no change`;
  const shown = dry_run ? text?.replace(/[^\t\r\n]+/g, printable) : undefined;
  return { exit: EXIT.ok, json: edit, document: shown, stderr: [summary, ...notes.map((note) => `note: ${note}`)] };
}
