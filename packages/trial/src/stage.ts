// Makes a workspace ready for the tests of one tree: the setup command, the environment and our reporters.
import { existsSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { relativeInside } from "@counterfoil/core/internal";
import { prepareSandbox, type Writes } from "@counterfoil/exec/internal";
import { createRedactor } from "@counterfoil/redact";
import {
  buildCaches,
  commandAt,
  environmentAt,
  type Instrumented,
  instrument,
  PackageGraph,
  type Tree,
} from "@counterfoil/runners/internal";
import { type Ended, type Launch, launch } from "./launch.js";
import { type Mutated, prepareMutants, relaunched } from "./mutants/surroundings.js";
import { setupProblem } from "./problems.js";
import { DEFAULT_TIMEOUT_SECONDS, type TestOptions } from "./test-run.js";
import { fromBytes } from "./trees/git.js";
import type { Store } from "./trees/store.js";
import { CopiedWorkspace } from "./workspace/copied.js";
import { replaceFolder, workspaceEnvironment } from "./workspace/environment.js";
import type { Lent, WorkspacePool } from "./workspace/pool.js";
import type { Workspace } from "./workspace/workspace.js";

/** What all the runs of one project share. */
export interface Site {
  pool: WorkspacePool;
  store: Store;
  signal: AbortSignal | undefined;
}

export interface Stage {
  launch: Launch;
  reporting: Instrumented;
  /** Where to read the files that the run wrote. */
  places(writes?: Writes): Writes;
}

/** `failedSetup` is set in place of a stage if the setup command failed. Call `release` once the run has ended. */
export async function prepareStage(
  { pool, store, signal }: Site,
  { workspace, isSetUp }: Lent,
  tree: string,
  options: TestOptions & { mutated?: Mutated },
): Promise<({ failedSetup: Ended } | Stage) & { isNarrowed: boolean; release(): void }> {
  const { setup, only, mutated, junit = [], env: callers = process.env, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const { redactor = createRedactor({ env: callers }), confine = prepareSandbox() } = options;
  const { origin } = workspace;
  const hidden = [pool.scratch, ...(origin.isBlind && workspace.root !== origin.root ? [origin.root] : [])];
  const shared = { workspace, timeout, signal, redactor, confine, hidden };
  const { dir, root, scratch } = workspace;
  const placeOn = (earlier: readonly Writes[]) => ({
    ...{ dir, root, scratch },
    exists: (path: string) =>
      existsSync(path) || earlier.some((writes) => existsSync(join(writes.get(root) ?? "", relative(root, path)))),
  });
  const environment = (earlier: readonly Writes[]) =>
    environmentAt(placeOn(earlier), workspaceEnvironment(workspace, callers));

  const setUp = (line: string, folder?: string) => {
    const { UV_NO_SYNC: _, PATH, ...rest } = environment([]);
    const env = { ...rest, PATH: `${PATH}:${join(workspace.root, "node_modules/.bin")}` };
    const footing = workspace.footing({
      files: isCopy ? {} : idle,
      caches: buildCaches(files, workspace, env).filter(({ isShared }) => isShared),
    });
    return launch({ ...shared, folder, footing, env, command: ["sh", "-c", workspace.redirect(line)] });
  };
  const files = filesOf(workspace, store, tree);
  const isCopy = workspace instanceof CopiedWorkspace;
  const idle = mutated ? {} : await idleManifests(files, options);
  const isNarrowed = Object.keys(idle).length > 0;
  // A whole build serves any run.
  const whole = `${tree} ${setup}`;
  const key = isNarrowed && !pool.setups.has(whole) ? `${whole} ${Object.keys(idle)}` : whole;
  const layer = setup && !isCopy ? pool.setups.take(key, (folder) => setUp(setup, folder)) : undefined;
  const made = await (layer?.ended ?? (setup && !isSetUp ? setUp(setup) : undefined));
  const release = () => layer?.release();
  if (made && setupProblem(made, timeout)) return { failedSetup: made, isNarrowed, release };
  if (made && setup && isCopy) workspace.keepSetup(setup);

  const earlier = [mutated?.replay?.writes ?? [], made?.writes ?? []].flat();
  const added = mutated && prepareMutants(mutated, join(workspace.scratch, "reports"), workspace.dir);
  const env = {
    ...environment(earlier),
    COUNTERFOIL_NO_LINT: mutated || options.unlinted?.has(tree) ? "1" : undefined,
    ...added,
  };
  // What a setup command built for one tree must not reach another through a cache.
  const caches = buildCaches(files, workspace, env).filter(({ isShared }) => isShared || !setup);
  const extras = { earlier, caches, files: mutated?.files ?? idle };
  const open = confine.writable.map((path) => [path, path] as const);
  const places = (writes?: Writes) => new Map([...open, ...workspace.places(extras, writes)]);
  const reporting = await instrument({
    ...{ dir, only, scratch, env, tree: files, places: places(), logsLoads: options.logsLoads && !mutated },
    command: commandAt(
      placeOn(earlier),
      options.command.map((word) => workspace.redirect(word)),
    ),
    junit: (mutated ? [] : junit).map((pattern) => workspace.redirect(pattern)),
    portable: (text) => replaceFolder(text.replaceAll(`${dir}/`, ""), root, relative(dir, root) || "."),
  });
  const { command, env: hooked, onStdout } = reporting;
  const started = (mutated && added && relaunched(workspace, mutated, added)) ?? { command, env: hooked };
  const launched = {
    ...shared,
    ...started,
    footing: workspace.footing(extras),
    onStdout,
    isMutant: mutated !== undefined,
  };
  return { launch: launched, reporting, places, isNarrowed, release };
}

/** The manifests that spare a run the packages of a workspace that it was not asked for. */
async function idleManifests(files: Tree, { only, packages }: TestOptions): Promise<Record<string, Uint8Array>> {
  const graph = packages !== "all" && (only || packages) ? await PackageGraph.of(files) : undefined;
  if (!graph || packages === "all") return {};
  return graph.idlingAllBut(packages ?? only?.map(({ file = "" }) => graph.packageOf(file)) ?? []);
}

function filesOf({ layer, origin }: Workspace, store: Store, tree: string): Tree {
  const paths = layer.entries.map(({ name }) => fromBytes(name));
  return {
    paths: origin.prefix ? paths.flatMap((path) => relativeInside(origin.prefix, path) ?? []) : paths,
    read: (path) => store.read(tree, posix.join(origin.prefix, path)),
  };
}
