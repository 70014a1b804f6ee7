// Runs in Vitest's worker. A file is collected once, and its tests then run again for each request that names it.
import { pathToFileURL } from "node:url";
import { isSelected, messageOf } from "../../reporting/writer.js";
import { type Asked, Server, type Turn } from "../../serving/server.js";
import { theSwitch } from "../../serving/switch.js";
import { type Task, testsOf } from "../tasks.js";

interface TestRunner {
  config: { bail?: number; snapshotOptions?: { updateSnapshot: string } };
  snapshotClient?: { snapshotState?: { _counters?: Map<string, number> } };
  onBeforeRunFiles?(files: Task[]): unknown;
  onBeforeRunTask?(test: Task): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
}

type BodyOf = (test: Task) => () => unknown;

/** Since version 4.1 these are in the main module. `dist` is that folder of Vitest's package. */
async function partsOfVitest(dist: string): Promise<{ Base: new (config: unknown) => TestRunner; bodyOf: BodyOf }> {
  const load = (name: string) => import(pathToFileURL(`${dist}/${name}.js`).href);
  const { TestRunner } = await load("index");
  if (TestRunner) return { Base: TestRunner, bodyOf: TestRunner.getTestFn };
  return { Base: (await load("runners")).VitestTestRunner, bodyOf: (await load("suite")).getFn };
}

export async function runnerClass(dist: string): Promise<unknown> {
  const { Base, bodyOf } = await partsOfVitest(dist);
  const server = Server.of("vitest");
  const collected = new Map<Task, Pick<Task, "tasks" | "mode">>();
  const names = new Map<Task, string[]>();
  let [files, errors]: [Task[], unknown[]] = [[], []];
  let current: { request: Asked; turn: Turn } | undefined;

  function remember(task: Task, path: string[]): void {
    collected.set(task, { tasks: task.tasks, mode: task.mode });
    names.set(task, path);
    for (const child of task.tasks ?? []) remember(child, [...path, child.name]);
  }

  /** Puts a task back as it was collected, with only the tests that are asked for. */
  function choose(task: Task, request: Asked): boolean {
    const { tasks, mode } = collected.get(task) ?? task;
    Object.assign(task, { mode, result: undefined, tasks: tasks?.filter((child) => choose(child, request)) });
    return task.tasks ? task.tasks.length > 0 : isSelected(request.selection, request.file, names.get(task) ?? []);
  }

  return class extends Base {
    constructor(config: unknown) {
      super(config);
      theSwitch();
      if (this.config.snapshotOptions) this.config.snapshotOptions.updateSnapshot = "none";
    }

    override async onBeforeRunFiles(all: Task[]) {
      await super.onBeforeRunFiles?.(all);
      const [file, request] = [all[0], server?.current()];
      if (!file || !request || file.result?.state === "fail") return;
      files = all;
      remember(file, []);
      // Vitest's own process need not hear of each run, and leaves an error to whoever else listens for it.
      Object.assign(this, { onTaskUpdate: undefined });
      for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, (error) => errors.push(error));
      this.#begin(file, request);
    }

    #begin(file: Task, request: Asked): void {
      choose(file, request);
      this.snapshotClient?.snapshotState?._counters?.clear();
      errors = [];
      current = server && { request, turn: server.begin(request) };
      theSwitch()?.mark([]);
    }

    override onBeforeRunTask(test: Task) {
      theSwitch()?.mark(names.get(test) ?? []);
      return super.onBeforeRunTask?.(test);
    }

    runTask(test: Task) {
      const late = current?.turn.late.then(() => Promise.reject(new Error("timed out")));
      return Promise.race([bodyOf(test)(), ...(late ? [late] : [])]);
    }

    override onAfterRunTask(test: Task) {
      theSwitch()?.mark([]);
      return super.onAfterRunTask?.(test);
    }

    override async onAfterRunSuite(file: Task) {
      if (!server || !current || file !== files[0]) return super.onAfterRunSuite?.(file);
      const { request, turn } = current;
      for (const test of testsOf(file, request.selection)) turn.write({ test });
      for (const message of errors.map(messageOf))
        turn.write({
          test: { file: request.file, names: ["unhandled error"], outcome: "failed", group: "ran", message },
        });
      turn.write({ end: true });
      turn.finish();
      current = undefined;
      const next = request.fresh ? undefined : await server.next();
      if (next?.file === request.file && !next.fresh) {
        // Vitest is walking this very list.
        files.push(file);
        return this.#begin(file, next);
      }
      if (next) server.putBack();
      return super.onAfterRunSuite?.(file);
    }
  };
}
