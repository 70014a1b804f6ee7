import { CounterfoilError, commandLine } from "@counterfoil/core/internal";
import { type Config, readConfig } from "@counterfoil/receipts/internal";
import { detectTestCommand } from "@counterfoil/runners";
import { settleSandbox, type TestRun, withSource } from "@counterfoil/trial/internal";
import type { SettingsEdit } from "../save.js";
import { type Build, lacksProgram, tryWithBuild } from "./build.js";
import { amendConfig } from "./config.js";
import { repositoryOf } from "./git.js";
import { ignoreReceipts, isTaken } from "./ignore-rule.js";

const OUTPUT_LINES = 15;
const NAME_IT = 'name the command after "--", as in: counterfoil init -- make test';

export interface InitOptions {
  /** The project, in a git repository. Default: the current folder. */
  dir?: string;
  /** The test command. Default: the one in counterfoil.json, else the one that the project's files point to. */
  command?: readonly string[];
  signal?: AbortSignal;
  /** Called before the command is tried. */
  onTry?: (command: string[], because: string) => void;
}

export interface Initialised {
  /** False if the command does not work in a clean copy of the project. Nothing is then written. */
  ok: boolean;
  code?: "command_failed";
  message?: string;
  /** The end of what a command that does not work printed, redacted. */
  output?: string;
  command: string[];
  because: string;
  /** Null if the command reports only an exit code. */
  tests: { passed: number; failed: number; skipped: number } | null;
  edits: SettingsEdit[];
  notes: string[];
}

/**
 * Finds the test command, tries it as `check` would run it, and writes a strict counterfoil.json and the ignore rule.
 * What an existing counterfoil.json sets is kept. Throws `no_test_command`.
 */
export async function initProject({ dir = ".", command, signal, onTry }: InitOptions = {}): Promise<Initialised> {
  const config = readConfig(dir);
  const { found, run, build } = await withSource({ dir, signal }, async (source) => {
    repositoryOf(dir);
    const tree = await source.workingTree();
    const found = command?.length
      ? { command: [...command], because: "you named it" }
      : config.test
        ? { command: config.test, because: "counterfoil.json names it" }
        : await detectTestCommand(await source.files(tree));
    if (!found) throw new CounterfoilError("no_test_command", `found no test command in ${dir}; ${NAME_IT}`);
    onTry?.(found.command, found.because);
    const { setup, junit, timeout } = config;
    const confine = settleSandbox({}, config, source.dir);
    const options = { command: found.command, setup, junit, timeout, confine, logsLoads: true };
    const announce = (line: string, because: string) => onTry?.(["sh", "-c", line], because);
    return { found, ...(await tryWithBuild(source, tree, options, announce)) };
  });
  const count = (outcome: string) => run.tests?.filter((test) => test.outcome === outcome).length ?? 0;
  const tests = run.tests && { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
  const tried = { command: found.command, because: found.because, tests };
  const fault = faultOf(run, tests);
  if (fault) {
    const advice = lacksProgram(run, found.command)
      ? `Install ${found.command[0]}, or ${NAME_IT}`
      : `Install its dependencies, give counterfoil.json a "setup" line that builds it, or ${NAME_IT}`;
    const message = `in the sandbox, ${commandLine(found.command)} ${fault}. Nothing was written. ${advice}`;
    return { ok: false, code: "command_failed", message, output: endOfOutput(run), ...tried, edits: [], notes: [] };
  }

  const out = config.out ?? (isTaken(dir) ? ".receipts" : undefined);
  const values: Config = {
    test: found.command,
    ...(build?.isNeeded && { setup: build.line }),
    strict: config.strict ?? true,
    "check-turns": config["check-turns"] ?? true,
    ...(out && { out }),
  };
  const edits = [amendConfig(dir, values), ignoreReceipts(dir, out ?? "receipts")].filter((edit) => edit !== undefined);
  return { ok: true, ...tried, edits, notes: notesOn(tests, build, out !== config.out) };
}

function faultOf({ problem, exitCode }: TestRun, tests: Initialised["tests"]): string | undefined {
  if (problem) return `did not finish (${problem.message})`;
  if (tests?.passed === 0) return "passed no test";
  return exitCode !== 0 && !tests?.failed ? `exited with ${exitCode}, and named no failed test` : undefined;
}

const endOfOutput = ({ stdout, stderr }: TestRun) =>
  `${stdout.text}\n${stderr.text}`.split("\n").filter(Boolean).slice(-OUTPUT_LINES).join("\n");

function notesOn(tests: Initialised["tests"], build: Build | undefined, movedReceipts: boolean): string[] {
  return [
    !tests &&
      'the command reports only an exit code, so every change to its tests will need a review. To have them judged, make it print TAP, or write JUnit XML and name that under "junit"',
    build?.isNeeded && `the tests run built files, so "setup" builds each version of the code with ${build.line}`,
    build?.fault &&
      `the tests may need a build, and ${build.line} ${build.fault}; give counterfoil.json a "setup" line that works, and run init again`,
    tests?.failed &&
      !build?.fault &&
      `check fails while ${tests.failed} test(s) do; fix them, or add "accept": ["test_still_failing"] to fail on new failures only`,
    movedReceipts && "the project has a receipts folder of its own, so ours is .receipts",
  ].filter((note) => typeof note === "string");
}
