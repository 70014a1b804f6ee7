import { existsSync, readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { decodeText, readBounded } from "@counterfoil/core/internal";
import { MAX_REPORT_BYTES } from "../formats/files.js";
import type { ReportedTest, RunnerReport } from "../results.js";
import type { ReportLine } from "./writer.js";

/** What our reporters wrote in a folder, oldest first. */
export function readOwnReports(folder: string, { removes = false } = {}): { runner: string; report: RunnerReport }[] {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const runner = /\.([\w-]+)\.jsonl$/.exec(name)?.[1];
      const report = runner && readLines(join(folder, name), runner);
      if (report && removes) unlinkSync(join(folder, name));
      return runner && report ? [{ runner, report }] : [];
    });
}

function readLines(path: string, runner: string): RunnerReport {
  const report: RunnerReport = { tests: [] };
  const running = new Map<string, ReportedTest>();
  const keyOf = ({ file, names }: ReportedTest) => JSON.stringify([file, names]);
  let ended = false;
  try {
    // A last line with no ending was cut short.
    for (const text of decodeText(readBounded(path, MAX_REPORT_BYTES)).split("\n").slice(0, -1)) {
      const { test, running: started, end, ...facts }: ReportLine = JSON.parse(text);
      if (started) running.set(keyOf(started), { ...started, runner });
      if (test) running.delete(keyOf(test));
      if (test) report.tests.push({ ...test, runner });
      ended ||= end === true;
      Object.assign(report, facts);
    }
  } catch {
    return { tests: [], fault: `the report of ${runner} cannot be read` };
  }
  if (!ended) report.fault ??= `${runner} stopped before it had run every test`;
  return report.fault ? { ...report, unfinished: [...running.values()] } : report;
}

export function joinReports(reports: readonly RunnerReport[]): RunnerReport {
  return {
    tests: reports.flatMap(({ tests }) => tests),
    fault: reports.find(({ fault }) => fault)?.fault,
    stoppedEarly: reports.some(({ stoppedEarly }) => stoppedEarly),
    printedTap: reports.some(({ printedTap }) => printedTap),
    unfinished: reports.flatMap(({ unfinished = [] }) => unfinished),
    cutFiles: reports.flatMap(({ cutFiles = [] }) => cutFiles),
    installed: [...new Set(reports.flatMap(({ installed = [] }) => installed))],
  };
}

/** `threads` names each thread that ran the file, or is "" where a language does not tell them apart. */
export interface Load {
  ctime: number;
  threads: Set<string>;
}

export function readLoads(log: string): Map<string, Load> {
  const text = existsSync(log) ? decodeText(readBounded(log, MAX_REPORT_BYTES)) : "";
  const loads = new Map<string, Load>();
  for (const [, ctime, thread = "", path = ""] of text.matchAll(/^([^@ ]+)@?(\S*) (.+)$/gm)) {
    const threads = loads.get(path)?.threads ?? new Set();
    loads.set(path, { ctime: Number(ctime), threads: threads.add(thread) });
  }
  return loads;
}
