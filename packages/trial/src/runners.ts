import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { asset } from "./assets.js";
import { readReports, watchReports } from "./reports/files.js";
import type { Report } from "./reports/model.js";
import type { Environment } from "./trees/git.js";
import { redirectPaths } from "./workspace/environment.js";
import type { Workspace } from "./workspace/workspace.js";

const joined = (separator: string, ...parts: (string | undefined)[]) => parts.filter(Boolean).join(separator);

/** A command made ready to report, and the way to its report once it has ended. */
export interface Instrumented {
  command: string[];
  env: Environment;
  /** Undefined if no report was written, and none was due. */
  readReport(): Promise<Report | undefined>;
}

/** For a command that writes JUnit XML where the user says. */
export async function expectJunit(
  workspace: Workspace,
  command: string[],
  env: Environment,
  junit: readonly string[],
): Promise<Instrumented> {
  const written = await watchReports(
    junit.map((pattern) => redirectPaths(workspace, pattern)),
    workspace.dir,
  );
  return {
    command,
    env: { ...env, COUNTERFOIL_REPORTS: undefined },
    async readReport() {
      const paths = written();
      if (paths.length > 0) return readReports(paths, () => false);
      return { tests: [], fault: `the run wrote no report that matches ${junit.join(", ")}` };
    },
  };
}

/** Has pytest, vitest and `node --test` report to us. It works through the environment, so any wrapper may stand between. */
export async function instrumentRunners(
  workspace: Workspace,
  command: string[],
  env: Environment,
): Promise<Instrumented> {
  const reports = join(workspace.aside, "reports");
  const shim = join(workspace.aside, "bin/node");
  for (const folder of [reports, dirname(shim)]) mkdirSync(folder);
  copyFileSync(asset("node-shim.sh"), shim);
  chmodSync(shim, 0o755);
  const [program = "", ...args] = command;
  const bypassesPath = program.includes("/") && basename(program) === "node" && existsSync(program);
  const ownPaths = pytestReportPaths(workspace, command);
  const ownReports = ownPaths.length > 0 ? await watchReports(ownPaths, workspace.dir) : () => [];
  const vitestHook = JSON.stringify(fileURLToPath(asset("generated/vitest-hook.cjs")));
  return {
    command: bypassesPath ? ["sh", shim, ...args] : command,
    env: {
      ...env,
      PATH: joined(":", dirname(shim), env.PATH),
      NODE_OPTIONS: joined(" ", env.NODE_OPTIONS, `--require=${vitestHook}`),
      // pytest expands the variable itself. Only the older family of reports names each test's file.
      PYTEST_ADDOPTS: joined(" ", env.PYTEST_ADDOPTS, "--junitxml=$COUNTERFOIL_PYTEST_REPORT", PYTEST_SETTINGS),
      COUNTERFOIL_PYTEST_REPORT: join(reports, "pytest.xml"),
      COUNTERFOIL_REPORTS: reports,
      COUNTERFOIL_NODE: bypassesPath ? program : undefined,
      COUNTERFOIL_NODE_REPORTER: asset("generated/node-test-reporter.mjs").href,
    },
    async readReport() {
      const ours = oldestFirst(reports);
      const hookCopied = ours.some((path) => /^pytest-\d/.test(basename(path)));
      const paths = hookCopied ? ours : [...ours, ...ownReports()];
      if (paths.length > 0) return readReports(paths, (path) => dirname(path) === reports);
      const isPytest = /^(sh -c )?(\S*\/)?(python[\d.]* (-\w+ )*-m ?)?py\.?test( |$)/.test(command.join(" "));
      return isPytest ? { tests: [], fault: "pytest stopped before it had written its report" } : undefined;
    },
  };
}

const PYTEST_SETTINGS = "-o junit_family=xunit1 -o junit_suite_name=pytest";

function oldestFirst(folder: string): string[] {
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return paths.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs);
}

/** Where pytest is told to write its one report. Needed only for a Python that does not load our hook, which copies it. */
function pytestReportPaths({ dir }: Workspace, command: string[]): string[] {
  const manifest = join(dir, "package.json");
  const text = [...command, existsSync(manifest) ? readFileSync(manifest, "utf8") : ""].join("\n");
  return [...text.matchAll(/--junit-?xml[=\s]+[\\"']*([^\s"'\\;&|]+)/g)].map(([, path = ""]) => path);
}
