import { mkdirSync, writeFileSync } from "node:fs";
import { claim, messageOf, type ReportLine } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";
import { Server } from "../../serving/server.js";
import { type Task, testsOf } from "../tasks.js";

/** A file to run: an object since version 2.1, and a pair before. */
type Specification = { moduleId: string } | [project: unknown, file: string];
type RunFiles = (files: Specification[], ...rest: unknown[]) => Promise<unknown>;

interface Vitest {
  config: { bail?: number };
  projects: { config: { runner?: string; browser?: { enabled: boolean } } }[];
  runFiles?: RunFiles;
}

const folder = process.env.COUNTERFOIL_REPORTS;
const claimed = claim("vitest");
const server = Server.of("vitest");
const pathOf = (file: Specification) => ("moduleId" in file ? file.moduleId : file[1]);

export default class Reporter {
  #selection: Selection | undefined = claimed?.selection;
  #write: ((line: ReportLine) => void) | undefined = server ? undefined : claimed?.open();
  #bails = false;
  #ended = false;
  readonly #dist: string;

  /** `dist` is that folder of Vitest's package. */
  constructor(dist: string) {
    this.#dist = dist;
  }

  onInit(vitest: Vitest): void {
    this.#bails = Boolean(vitest.config.bail);
    const [runFiles, selection] = [vitest.runFiles?.bind(vitest), this.#selection];
    if (runFiles && server) vitest.runFiles = (files) => this.#serve(server, vitest, files, runFiles);
    else if (runFiles && selection)
      vitest.runFiles = (files, ...rest) =>
        runFiles(
          files.filter((file) => pathOf(file) in selection),
          ...rest,
        );
  }

  /** Runs the file that a request names. Our runner, in its worker, goes on to answer all that name the same file. */
  async #serve(server: Server, { projects }: Vitest, files: Specification[], runFiles: RunFiles): Promise<never> {
    // Vite transforms the module that it is given, so that only hands over to ours.
    // Under a DOM environment, Vite refuses a file outside the project unless it lies in a node_modules.
    const runner = `${folder}/node_modules/runner.mjs`;
    mkdirSync(`${folder}/node_modules`, { recursive: true });
    const script = JSON.stringify(`${process.env.COUNTERFOIL_SCRIPTS}/vitest-server.cjs`);
    const load = `createRequire(${script})(${script}).runnerClass(${JSON.stringify(this.#dist)})`;
    writeFileSync(runner, `import { createRequire } from "node:module";\nexport default await ${load};\n`);
    for (const { config } of projects) if (!config.browser?.enabled) config.runner ??= runner;
    for (;;) {
      const request = await server.next();
      const lines: ReportLine[] = [];
      [this.#selection, this.#ended, this.#write] = [request.selection, false, (line) => lines.push(line)];
      if (request.fresh) server.arm(request);
      await runFiles(
        files.filter((file) => pathOf(file) === request.file),
        false,
      );
      if (server.current()?.id !== request.id) continue;
      const turn = server.begin(request);
      for (const line of lines) turn.write(line);
      turn.finish();
    }
  }

  /** Vitest 3 and later. */
  onTestRunEnd(modules: { task: Task }[], errors: unknown[]): void {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files: Task[] = [], errors: unknown[] = []): void {
    if (this.#ended) return;
    this.#ended = true;
    const tests = files.flatMap((file) => [...testsOf(file, this.#selection)]);
    for (const error of errors) {
      const file = Object(error).VITEST_TEST_PATH;
      tests.push({ file, names: ["unhandled error"], outcome: "failed", group: "ran", message: messageOf(error) });
    }
    for (const test of tests) this.#write?.({ test });
    this.#write?.({ stoppedEarly: this.#bails && tests.some(({ outcome }) => outcome === "failed"), end: true });
  }
}
