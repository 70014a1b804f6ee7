import type { Outcome } from "../results.js";

const RESULT = /(?:^|\W)test (\S+(?: - .+?)?) \.\.\. (.*)$/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;/;
const MARKS = / - (should panic|compile fail|compile)$/;

export interface ProgramOutput {
  results: Map<string, { outcome: Outcome; message?: string; trace?: string }>;
  /** Whether the program got as far as its summary. */
  finished: boolean;
  /** Whether the results are as many as the summary counts. If not, a test has printed over them. */
  addsUp: boolean;
}

/** Since the 2024 edition, a crate's doctests run in several programs, one after the other. */
export function readSections(lines: string[]): ProgramOutput | undefined {
  const starts = lines.flatMap((line, at) =>
    /^running \d+ tests?$/.test(line) && lines.slice(Math.max(0, at - 3), at).some((each) => SUMMARY.test(each))
      ? at
      : [],
  );
  const parts = [0, ...starts].flatMap((start, at) => readSection(lines.slice(start, starts[at])) ?? []);
  if (parts.length === 0) return undefined;
  return {
    results: new Map(parts.flatMap(({ results }) => [...results])),
    finished: parts.every(({ finished }) => finished),
    addsUp: parts.every(({ addsUp }) => addsUp),
  };
}

/** Reads what one of Rust's test programs printed. Undefined if it has a harness of its own. */
export function readSection(lines: string[]): ProgramOutput | undefined {
  if (!lines.some((line) => /^running \d+ tests?$/.test(line))) return undefined;
  // A test's own output can look like any line, but only the real summary and list of failures come last.
  const end = lines.findLastIndex((line) => SUMMARY.test(line));
  const [passed, failed = 0, ignored] =
    SUMMARY.exec(lines[end] ?? "")
      ?.slice(1)
      .map(Number) ?? [];
  const listed = failed > 0 ? lines.slice(lines.lastIndexOf("failures:", end) + 1, end) : [];
  const failures = new Set(listed.map((line) => line.trim()).filter(Boolean));
  const details = lines.findIndex((line, at) => /^(failures|successes):$/.test(line) && lines[at - 1] === "");

  const results: ProgramOutput["results"] = new Map();
  for (const line of lines.slice(0, details < 0 ? undefined : details)) {
    const [, name, verdict = ""] = RESULT.exec(line) ?? [];
    const outcome = verdict.startsWith("ignored") ? "skipped" : end < 0 && verdict !== "ok" ? "failed" : "passed";
    if (name) results.set(name.replace(MARKS, ""), { outcome });
  }
  for (const name of failures) results.set(name, { outcome: "failed", ...outputOf(name, lines) });
  const count = (wanted: Outcome) => [...results.values()].filter(({ outcome }) => outcome === wanted).length;
  return { results, finished: end >= 0, addsUp: count("passed") === passed && count("skipped") === ignored };
}

function outputOf(name: string, lines: string[]) {
  const start = lines.indexOf(`---- ${name} stdout ----`) + 1;
  const rest = start > 0 ? lines.slice(start) : [];
  const next = rest.findIndex((line) => /^---- .* ----$/.test(line));
  return panicIn(next < 0 ? rest : rest.slice(0, next));
}

/** Reads what one test printed. The place of a panic is given from the workspace's root. */
export function panicIn(own: string[]): { message: string; trace?: string } {
  const cause = own.slice(own.findIndex((line) => /^thread '.* panicked at .*:$/.test(line)) + 1);
  const end = cause.findIndex((line) => /^(failures:|note: run with|stack backtrace:)/.test(line));
  const trace = /^thread '.* panicked at (?:'[\s\S]*?', )?(.+:\d+):\d+:?$/m.exec(own.join("\n"))?.[1];
  return { message: cause.slice(0, end < 0 ? undefined : end).join("\n"), ...(trace && { trace }) };
}
