// Jest takes this class as its sequencer, which is shown every test file, and as its reporter, which is awaited after the
// global setup. There it stays, and runs the file that each request names.
import { createRequire } from "node:module";
import { claim, messageOf } from "../../reporting/writer.js";
import { Server } from "../../serving/server.js";

interface TestFile {
  path: string;
  context: { config: { runner: string; testRunner: string } };
}

const SHARED = Symbol.for("counterfoil.jest");
const WATCHER = { isInterrupted: () => false, isWatchMode: () => false, on() {} };

export default class Serving {
  readonly #globalConfig: unknown;

  constructor(globalConfig: unknown) {
    this.#globalConfig = globalConfig;
  }

  sort(files: TestFile[]): TestFile[] {
    Reflect.set(process, SHARED, files);
    return files;
  }

  cacheResults(): void {}

  async onRunStart(): Promise<void> {
    const server = Server.of("jest");
    const files: TestFile[] = Reflect.get(process, SHARED) ?? [];
    claim("jest");
    while (server) {
      const request = await server.next();
      const file = files.find(({ path }) => path === request.file);
      if (request.fresh) server.arm(request);
      const error = file && (await this.#run(file));
      if (server.current()?.id !== request.id) continue;
      const turn = server.begin(request);
      turn.write({
        test: { file: request.file, names: [], outcome: "failed", group: "unloadable", message: messageOf(error) },
      });
      turn.finish();
    }
  }

  /** Our adapter answers the request, and all later ones that name the same file. Returns why that could not be. */
  async #run(file: TestFile): Promise<unknown> {
    const { config } = file.context;
    process.env.COUNTERFOIL_JEST_ADAPTER = config.testRunner;
    const testRunner = `${process.env.COUNTERFOIL_SCRIPTS}/jest-adapter.cjs`;
    const ours = [{ ...file, context: { ...file.context, config: { ...config, testRunner } } }];
    const loaded = createRequire(config.runner)(config.runner);
    const runner = new (loaded.default ?? loaded)(this.#globalConfig, {});
    let error: unknown;
    const onFailure = (_: unknown, thrown: unknown) => (error = thrown);
    runner.on?.("test-file-failure", ([test, thrown]: unknown[]) => onFailure(test, thrown));
    // Before version 28 it took its listeners as arguments.
    const listeners = runner.runTests.length > 3 ? [undefined, undefined, undefined] : [];
    await runner.runTests(ours, WATCHER, ...listeners, { serial: true });
    return error;
  }
}
