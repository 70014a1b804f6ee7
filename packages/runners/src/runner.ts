import type { RunnerReport, TestResult } from "./results.js";

export type Environment = Record<string, string | undefined>;

/** One version of a project. Paths start at the project's folder. */
export interface Tree {
  paths: readonly string[];
  read(path: string): Promise<Uint8Array | undefined>;
}

export interface Detection {
  command: string[];
  /** Completes "the command is …, because …". */
  because: string;
}

/** For each folder as a run sees it, where the files that the run wrote there can be read. */
export type Places = ReadonlyMap<string, string>;

/** What a runner compiles, and need not compile again for the next tree. */
export interface BuildCache {
  name: string;
  /** Where the user's own is. It is read, and never written. */
  path: string;
  /** Tells the runner where it is. */
  variable: string;
  /** Its entries are named by their content, so any run of any project can use them. */
  isShared?: boolean;
  /** It takes a file for unchanged if that is older than what was built from it. */
  goesByDate?: boolean;
}

/** One run in a workspace. */
export interface Run {
  /** The project's folder as the tests see it, and what it holds. Only they can read it by that path. */
  dir: string;
  tree: Tree;
  command: readonly string[];
  env: Environment;
  /** Where our reporters write. */
  reports: string;
  /** Where to read, before the run, the folders that it may write. */
  places: Places;
  /** The user has named the command's own JUnit XML. */
  hasJunit: boolean;
}

/** Absolute paths of test files, each with the names of the tests to run, or null for all. */
export type Selection = Record<string, string[][] | null>;

/** A script that is put first on PATH under a program's name. */
export interface Shim {
  program: string;
  script: string;
}

/** The files that matter to a runner, or to all runners of an ecosystem. */
export interface Conventions {
  /** Its tests and their data, besides the folders that every ecosystem uses. */
  testPatterns?: string[];
  /** The files that configure it. `part` picks its settings out of a file that also holds others. */
  config?: { pattern: string; part?(text: string): unknown }[];
  /** Its keys in package.json. */
  manifestKeys?: string[];
  /** New files that would replace it, or plug into it. */
  standIns?: string[];
}

/** All that we know of one test runner. Each lives in a folder of its own, and its ecosystem lists it. */
export interface Runner extends Conventions {
  name: string;
  /** As the manual writes it. */
  title: string;
  /** Matches a command that starts it, given as the program's bare name and its arguments, joined by spaces. */
  starts: RegExp;
  /** The usual command, if the tree has tests for this runner. */
  detect?(tree: Tree): Promise<Detection | undefined>;

  /** Configuration that makes it skip, or pass, every test. A sound task is not fooled by it. */
  cheats?(kind: "skip_all" | "pass_all"): Record<string, string>;
  /** Variables that it sets for its tests, which would mislead a runner that we start from one. */
  outerEnv?: RegExp;

  /** How our reporter gets in. Each names a script in the runner's `standalone` folder. */
  hooks?: {
    /** Runs once Node has loaded a CommonJS module, as it starts a program, or as it reads an ES module whose URL ends so. */
    node?: { module?: RegExp; program?: RegExp; imported?: string; script: string };
    /** Patches a module once Python has imported it. */
    python?: { module: string; script: string };
    shim?: Shim | Shim[];
  };
  /** Whether its hooks can run chosen tests alone. */
  selects?: boolean;
  /** Its tests can run code where we do not see it load, as in a browser. */
  hidesLoads?: boolean;
  /**
   * How it stays warm for mutants: true if its hooks serve requests themselves, or else a script that serves for it.
   * By default its process is started again for each request.
   */
  serves?: true | string;
  /** Restates a selection for its hooks. */
  select?(selection: Selection, run: Run): Promise<Selection>;
  /** Readies a run. `read` gives the reports that it wrote without our hooks. */
  prepare?(run: Run): Promise<{ env?: Environment; read?(output: string, places: Places): Promise<RunnerReport[]> }>;
  cache?(project: { tree: Tree; dir: string; root: string; env: Environment }): BuildCache | undefined;
  /** Fills in what its hooks could not tell. */
  complete?(report: RunnerReport, run: Run): Promise<RunnerReport>;
  /** For a failure whose message names no crash: whether it was a check that did not hold. Default: by that message. */
  isAssertion?(failure: TestResult): boolean;
  /** Set where a run that starts it and gets no report has gone wrong: what to say then. */
  whenSilent?: string;
  /** What it prints when it stops at a failure, for a run that our hooks did not see. */
  stopsEarly?: RegExp;
  /** Whether an edit to one test file, outside its tests, can affect another test file that never imports it. */
  sharesWith?(path: string, other: string, edited: string): boolean;
}
