// How a run with mutants differs from an ordinary one.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { relativeInside, removeFolder } from "@counterfoil/core/internal";
import type { Writes } from "@counterfoil/exec/internal";
import { type Launch, type Results, serverFor, withoutCoverage } from "@counterfoil/runners/internal";
import type { Environment } from "../trees/git.js";
import { statsOf } from "../workspace/disk.js";
import type { Workspace } from "../workspace/workspace.js";

/** What it takes to start the runners of an earlier run again, without the linters and builds around them. */
export interface Replay {
  launches: Results["launches"];
  /** What that run wrote in the project, which holds whatever it built, and where it fetched what a launch names. */
  writes?: Writes;
}

export interface Mutated {
  /** By path from the project's folder. */
  files: Readonly<Record<string, Uint8Array>>;
  /** Without these, the whole command is run. */
  replay?: Replay;
  launch?: Replay["launches"][number];
  /** For switched code: the first `state`. */
  state?: string;
  /** The runner stays, and answers requests. */
  serves?: boolean;
}

/** Stands for the workspace's folder, so that a launch can be repeated in another. */
const HERE = "\u0001workspace";
const OF_ONE_RUN = /^COUNTERFOIL_(TREE_\w+|LOADS|SWITCH)$/;

function rewritten<L extends Launch>(launch: L, from: string, to: string): L {
  const move = (text: string) => text.replaceAll(from, to);
  const env = Object.entries(launch.env).flatMap(([name, value]) =>
    OF_ONE_RUN.test(name) ? [] : [[name, value && move(value)]],
  );
  return { ...launch, command: launch.command.map(move), cwd: move(launch.cwd), env: Object.fromEntries(env) };
}

export function replayOf(
  { folder, root }: Workspace,
  launches: Results["launches"],
  writes: Writes = new Map(),
): Replay {
  const own = writes.get(root);
  // Maven, for one, fetches the jars of its class path into the home folder.
  const named = launches.flatMap(({ command }) => command.flatMap((word) => word.match(/\/[^"]+/g) ?? []));
  const holdsNamed = (seen: string, upper: string) =>
    named.some((path) => {
      const inner = relativeInside(seen, path);
      return inner && statsOf(join(upper, inner))?.isDirectory() === false;
    });
  const kept = new Map([...writes].filter(([seen, upper]) => upper === own || holdsNamed(seen, upper)));
  for (const [seen, upper] of writes) if (!kept.has(seen)) removeFolder(upper);
  // A snapshot that the run wrote for itself would make a test seem to check something.
  const written = own ? readdirSync(own, { recursive: true, withFileTypes: true }) : [];
  for (const entry of written)
    if (entry.isFile() && entry.name.endsWith(".snap")) unlinkSync(join(entry.parentPath, entry.name));
  return {
    launches: launches.map((each) => rewritten(each, folder, HERE)),
    writes: own ? kept : undefined,
  };
}

/** Makes the files by which switched code and a warm runner talk to us, and returns the variables that tell of them. */
export function prepareMutants({ files, state, serves, launch }: Mutated, reports: string, dir: string): Environment {
  mkdirSync(reports, { recursive: true });
  writeFileSync(join(reports, "spared.json"), JSON.stringify(launch?.files.map((file) => join(dir, file)) ?? []));
  writeFileSync(join(reports, "mutated.json"), JSON.stringify(Object.keys(files).map((file) => join(dir, file))));
  if (state !== undefined) {
    writeFileSync(join(reports, "state"), state);
    writeFileSync(join(reports, "hits"), "");
  }
  if (serves)
    spawnSync("mkfifo", ["requests", "answers"], { cwd: reports, env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
  return {
    COUNTERFOIL_MUTANTS: reports,
    COUNTERFOIL_SWITCH: state === undefined ? undefined : reports,
    TS_NODE_TRANSPILE_ONLY: "true",
    PYTHONDONTWRITEBYTECODE: undefined,
  };
}

export function relaunched({ folder }: Workspace, { launch, serves }: Mutated, added: Environment): Launch | undefined {
  if (!launch) return undefined;
  const again = rewritten(launch, HERE, folder);
  const lean = { ...again, env: { ...withoutCoverage(again.env), ...added, COUNTERFOIL_RELAUNCHED: "1" } };
  return serves ? serverFor(launch.runner, lean) : lean;
}
