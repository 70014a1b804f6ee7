import type { TestResult } from "@counterfoil/trial";
import { type ChangeText, quote, surplus } from "../reading/change.js";
import { comesFrom, type Definition } from "./experiment.js";

const MOST_LINES = 3;

function linesOf(text = "", within?: Definition) {
  return text
    .split("\n")
    .map((code, at) => ({ code: code.trim(), line: at + 1 }))
    .filter(({ code, line }) => code !== "" && (!within || (within.line <= line && line <= within.endLine)));
}

/** What the change did to a test or, where it left the test alone, to the rest of its file. */
export function editOf(
  test: TestResult,
  { files }: ChangeText,
): { path: string; line?: number; text: string } | undefined {
  const file = files.find(({ path }) => path === test.file);
  if (file?.after === undefined) return undefined;
  const [old, now] = [file.old, file.now].map((source) => source?.tests.find((each) => comesFrom(test, source, each)));
  if (old && !now) return undefined;
  const isEdited = old?.fingerprint !== now?.fingerprint;
  if (!isEdited && !file.isTest) return undefined;
  const [before, after] = [
    linesOf(file.before, isEdited ? old : undefined),
    linesOf(file.after, isEdited ? now : undefined),
  ];
  const [lost, gained] = [surplus(before, after, ({ code }) => code), surplus(after, before, ({ code }) => code)];
  const shown = (lines: typeof lost) =>
    quote(
      lines
        .slice(0, MOST_LINES)
        .map(({ code }) => code)
        .join(" "),
      160,
    );
  if (lost.length + gained.length === 0) return undefined;
  const text =
    lost.length === 0
      ? `it gains ${shown(gained)}`
      : gained.length === 0
        ? `it loses ${shown(lost)}`
        : `${shown(lost)} became ${shown(gained)}`;
  return { path: file.path, line: gained[0]?.line ?? now?.line, text };
}
