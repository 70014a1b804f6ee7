import { styleText } from "node:util";
import { couldNot, errorCode, type Finding, printable } from "@counterfoil/core/internal";
import { EXIT, type Outcome } from "./command.js";

const TAG_COLOURS: Record<string, "green" | "red" | "yellow"> = { PASS: "green", OK: "green", FAIL: "red" };

export function printOutcome({ json, stdout, stderr, document }: Outcome, asJson: boolean): void {
  if (asJson && json !== undefined) write("stdout", `${JSON.stringify(json, null, 2)}\n`);
  if (!asJson && document) write("stdout", document);
  if (!asJson && stdout) printLines("stdout", stdout);
  if (stderr) printLines("stderr", stderr);
}

export function printLines(name: "stdout" | "stderr", lines: string[]): void {
  if (lines.length === 0) return;
  const coloured = process[name].isTTY && process[name].hasColors();
  const paint = (tag: string, word: string) =>
    coloured ? styleText(["bold", TAG_COLOURS[word] ?? "yellow"], tag, { validateStream: false }) : tag;
  write(name, lines.map((line) => `${printable(line).replace(/^\[([A-Z]+)\]/, paint)}\n`).join(""));
}

/** Back to the start of the line, and clear it. */
const ERASE = "\r\x1b[K";
let hasStatus = false;

/** Shows one line on a terminal, until the next takes its place or anything else is printed. Empty takes it away. */
export function showStatus(line: string): void {
  if (!process.stderr.isTTY || (line === "" && !hasStatus)) return;
  hasStatus = false;
  write("stderr", ERASE + printable(line).slice(0, (process.stderr.columns || 80) - 1));
  hasStatus = line !== "";
}

const guarded = new Set<string>();

function write(name: "stdout" | "stderr", text: string): void {
  if (!guarded.has(name)) guard(name);
  showStatus("");
  process[name].write(text);
}

function guard(name: "stdout" | "stderr"): void {
  guarded.add(name);
  process[name].on("error", (error) => {
    // A reader that left early, as `head` does, is not our failure.
    if (name === "stderr" || !["ENOSPC", "EDQUOT", "EFBIG", "EIO"].includes(errorCode(error) ?? "")) return;
    printLines("stderr", [`counterfoil: ${couldNot("write the output", error).message}`]);
    process.exitCode ||= EXIT.noVerdict;
  });
}

/** One finding as `file:line:column: severity: message [code]`, which editors can follow. */
export function findingLine(finding: Finding, file = finding.path): string {
  const place = [file, finding.line, finding.column].filter((part) => part !== undefined).join(":");
  return `${place ? `${place}: ` : ""}${finding.severity}: ${finding.message} [${finding.code}]`;
}
