// What a benchmark case is made of. A case is a file in cases/ whose default export is a function;
// it gets an empty scratch folder, builds its own inputs there, and calls `compare`, `memory` or `figure`.
//
// A task is { argv, cwd?, env?, input?, exit? (default 0), before? (untimed set-up for each run) }.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cliScript, root } from "../lib/workspace.mjs";

export const cli = (...args) => [process.execPath, cliScript, ...args];
export const shell = (script) => ["sh", "-c", script];
export const NODE_START = { argv: [process.execPath, "-e", ""] };

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Runs a task once and returns its milliseconds. A task that ends otherwise than expected measures nothing. */
export function time({ argv: [program, ...args], cwd, env, input, exit = 0, before }) {
  before?.();
  const options = { cwd, input, env: { ...process.env, ...env }, stdio: ["pipe", "ignore", "pipe"] };
  const began = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { ...options, maxBuffer: 2 ** 28 });
  const elapsed = performance.now() - began;
  if (status !== exit) throw new Error(`${[program, ...args].join(" ")} exited with ${status}: ${error ?? stderr}`);
  return elapsed;
}

/** The median milliseconds of each task. They take turns, after one untimed round, so that drift hits all alike. */
export function medians(tasks, runs) {
  for (const task of tasks) time(task);
  const rounds = Array.from({ length: runs }, () => tasks.map(time));
  return tasks.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[Math.floor(runs / 2)]);
}

/** Prints how long `subject` takes as a multiple of `reference`. */
export function compare(name, subject, reference, { atMost, runs = 21 } = {}) {
  const [ours, theirs] = medians([subject, reference], runs);
  figure(name, ours / theirs, "×", { atMost, detail: `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms` });
}

/** The peak resident memory of a task's own Node process, in MiB. */
export function peakMiB({ argv: [node, ...args], ...task }) {
  const file = join(process.env.XDG_CACHE_HOME, "peak");
  const probe = join(root, "scripts/bench/peak-memory.cjs");
  time({ ...task, argv: [node, "--require", probe, ...args], env: { ...task.env, BENCH_PEAK_FILE: file } });
  return Number(readFileSync(file, "utf8")) / 1024;
}

export function memory(name, task, { atMost } = {}) {
  figure(name, peakMiB(task), " MiB", { atMost });
}

export function figure(name, value, unit, { atMost, detail } = {}) {
  const target = atMost === undefined ? "" : `${value <= atMost ? "within" : "MISSES"} ${atMost}${unit}`;
  const shown = `${value.toFixed(unit === "×" || unit === " ms" ? 2 : 0)}${unit}`;
  console.log(`${name.padEnd(72)} ${shown.padStart(9)}  ${target.padEnd(15)} ${detail ?? ""}`.trimEnd());
}
