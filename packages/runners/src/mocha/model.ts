// The parts of Mocha that we use.

export interface Runnable {
  title: string;
  type?: string;
  file?: string;
  parent?: Suite;
  currentRetry?(): number;
  /** Ends it, while it runs. */
  callback?(error: Error): void;
}

export interface Suite extends Runnable {
  tests: Runnable[];
  suites: Suite[];
  addTest(test: Runnable): void;
  reset(): void;
}

export interface MochaRunner {
  total: number;
  currentRunnable?: Runnable;
  on(event: string, listener: (runnable: Runnable, error?: unknown) => void): void;
  run(done: (failures: number) => void): void;
  /** Since version 8.2. Mocha calls it between its global setup and teardown. */
  runAsync?(): Promise<unknown>;
  abort(): void;
  dispose(): void;
}

export interface Mocha {
  files: string[];
  suite: Suite;
  options: { bail?: boolean; parallel?: boolean };
  _reporter?: { name: string };
  parallelMode?(isOn: boolean): void;
  loadFiles(): void;
  loadFilesAsync?(this: Mocha, ...args: unknown[]): Promise<unknown>;
  run(this: Mocha, ...args: unknown[]): MochaRunner;
}

export interface MochaModule {
  new (options: object): Mocha;
  prototype: Mocha;
  Test: new (title: string, body: () => void) => Runnable;
  Runner: { new (suite: Suite, options: object): MochaRunner; prototype: MochaRunner };
}
