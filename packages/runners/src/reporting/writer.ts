// What our reporters share. They run inside the user's runner, and write one JSON object a line as results come.
import fs from "node:fs";
import { resolve } from "node:path";
import { inspect } from "node:util";
import type { ReportedTest, RunnerReport } from "../results.js";
import type { Selection } from "../runner.js";

// Tests replace these, so they are taken before any runs.
const { appendFileSync, readFileSync } = fs;
const [now, toJson] = [Date.now, JSON.stringify];

/** A report with no `end` was cut short. */
export type ReportLine = Omit<RunnerReport, "tests" | "unfinished"> & {
  test?: ReportedTest;
  running?: ReportedTest;
  end?: true;
};

export interface Claim {
  /** Undefined where every test is to run. */
  selection: Selection | undefined;
  /** Starts a report. */
  open(): (line: ReportLine) => void;
}

let folder: string | undefined;
let opened = 0;

/**
 * Takes the right to report, if no outer runner has. A runner that one of the tests starts then finds it gone,
 * and so is no part of the suite.
 */
export function claim(runner: string, variable = "COUNTERFOIL_REPORTS"): Claim | undefined {
  folder ??= process.env[variable];
  delete process.env[variable];
  const reports = folder;
  if (!reports) return undefined;
  return {
    selection: readSelection(reports),
    open() {
      const write = openReport(reports, runner);
      write({ launch: Reflect.get(process, LAUNCH) });
      return write;
    },
  };
}

/** Where the preloaded hook notes how its process was started, before a runner can alter that. */
export const LAUNCH = Symbol.for("counterfoil.launch");

export function readSelection(reports: string): Selection | undefined {
  return JSON.parse(readFileSync(`${reports}/selection.json`, "utf8")) ?? undefined;
}

export function openReport(reports: string, runner: string): (...lines: ReportLine[]) => void {
  const path = `${reports}/${now()}-${process.pid}-${opened++}.${runner}.jsonl`;
  return (...lines) => appendFileSync(path, lines.map((line) => `${toJson(line)}\n`).join(""));
}

export function isSelected(selection: Selection | undefined, file: string | undefined, names: string[]): boolean {
  if (!selection || file === undefined) return true;
  const wanted = selection[file];
  return wanted === null || (wanted ?? []).some((each) => each.every((name, index) => name === names[index]));
}

export const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Matches the selected tests' names, joined as Jest and vitest join them. Undefined if a whole file is selected. */
export function namePattern(selection: Selection): string | undefined {
  const lists = Object.values(selection);
  if (lists.includes(null)) return undefined;
  const pattern = lists.flatMap((list) => list ?? []).map((names) => names.map(literally).join("(?: > | )"));
  // Past this an argument list may be refused, and whole files will do.
  return pattern.join("|").length < 50_000 ? `(?:${pattern.join("|")})` : undefined;
}

export function messageOf(error: unknown): string {
  const [own, cause] = [ownMessage(error), Object(error).cause];
  // A property test's own error only gives the input. Its cause tells an assertion from a crash.
  return typeof cause?.message === "string" ? `${own.slice(0, 1000)}\nCause: ${ownMessage(cause)}` : own;
}

/** The frames of an error's stack, or of its cause's. */
export function traceOf(error: unknown): string | undefined {
  const stack = Object(Object(error).cause).stack ?? Object(error).stack ?? error;
  const frames = textOf(stack).matchAll(/^\s+at (?:.*? \(|async )?(.+:\d+):\d+\)?$/gm);
  // Mocha shortens the paths in a stack.
  return [...frames].map(([, place = ""]) => (/^\w+:\D/.test(place) ? place : resolve(place))).join("\n") || undefined;
}

function ownMessage(error: unknown): string {
  const { name, message } = Object(error);
  return typeof message === "string" ? `${name ?? "Error"}: ${message}` : textOf(error).replace(/\n\s+at .*/g, "");
}

/** Anything can be thrown. Node also passes on an error that holds a function as an object that can only be inspected. */
const textOf = (thrown: unknown) => (typeof thrown === "string" ? thrown : inspect(thrown));
