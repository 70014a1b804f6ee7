// Runs chosen tests again and again in one process, on the suites that Mocha has loaded.
import type { ChildProcess } from "node:child_process";
import { createRequire } from "node:module";
import { onSpawn } from "../reporting/spawning.js";
import { messageOf } from "../reporting/writer.js";
import type { Asked, Server, Turn } from "../serving/server.js";
import { theSwitch } from "../serving/switch.js";
import { fileOf, keepSelected, listen } from "./listen.js";
import type { Mocha, MochaModule, Suite } from "./model.js";

export async function serve(
  server: Server,
  mocha: Mocha,
  exports: MochaModule,
  load: (file: string) => Promise<void>,
): Promise<never> {
  let children: ChildProcess[] = [];
  onSpawn((_, child) => void children.push(child));
  for (;;) {
    const request = await server.next();
    if (!request.fresh) await load(request.file);
    const turn = server.begin(request);
    children = [];
    const restore = request.fresh ? forgetModules() : undefined;
    const root = request.fresh ? reloaded(request.file, mocha, exports, turn) : mocha.suite;
    if (root) await runOnce(root, request, turn, exports);
    else turn.write({ end: true });
    restore?.();
    for (const child of children) child.kill("SIGKILL");
    turn.finish();
  }
}

async function runOnce(root: Suite, { file, selection }: Asked, turn: Turn, { Runner }: MochaModule): Promise<void> {
  const { suites } = root;
  root.suites = suites.filter((suite) => fileOf(suite) === file);
  const restore = keepSelected(root, selection);
  root.reset();
  theSwitch()?.mark([]);
  const runner = new Runner(root, { cleanReferencesAfterRun: false });
  let isOver = false;
  listen(runner, turn.write, {});
  void turn.late.then(() => {
    if (isOver) return;
    runner.abort();
    runner.currentRunnable?.callback?.(new Error("timed out"));
  });
  await new Promise((resolve) => runner.run(resolve));
  isOver = true;
  runner.dispose();
  restore();
  root.suites = suites;
}

/** Has `require` load the project's files anew, until the function that it returns is called. */
function forgetModules(): () => void {
  const { cache } = createRequire(process.execPath);
  const isOwn = (path: string) => !path.includes("/node_modules/") && !path.endsWith(".node");
  const clear = () =>
    Object.keys(cache)
      .filter(isOwn)
      .map((path) => [path, cache[path], delete cache[path]] as const);
  const kept = clear();
  return () => {
    clear();
    for (const [path, loaded] of kept) cache[path] = loaded;
  };
}

function reloaded(file: string, { options }: Mocha, exports: MochaModule, turn: Turn): Suite | undefined {
  try {
    const mocha = new exports({ ...options, reporter: "dot", parallel: false });
    mocha.files = [file];
    mocha.loadFiles();
    return mocha.suite;
  } catch (error) {
    turn.write({ test: { file, names: [], outcome: "failed", group: "unloadable", message: messageOf(error) } });
    return undefined;
  }
}
