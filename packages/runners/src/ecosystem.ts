import type { Conventions, Detection, Environment, Run, Runner, Shim, Tree } from "./runner.js";

/** Where a setup command or a test command is about to run. */
export interface Place {
  /** The project's folder and the repository's top, as the command sees them. */
  dir: string;
  root: string;
  /** A folder for files of ours. */
  scratch: string;
  /** Whether the command will find something at this path. */
  exists(path: string): boolean;
}

/** What the runners of one platform share. Each is a file in `ecosystems`, and is listed in `registry.ts`. */
export interface Ecosystem extends Conventions {
  name: string;
  /** The extension of a source file in each of its languages, by that language's name. */
  languages: Record<string, string>;
  /** They run the same tests, so only the first one that is detected is used. */
  runners: Runner[];
  /** Matches the name of a file that makes its folder a project. */
  projectFile: RegExp;
  /** The project's own way to run its tests, which comes before any runner's usual command. */
  detect?(tree: Tree): Promise<Detection | undefined>;
  /** The command that builds the project, where its runners do not build what they test. */
  detectBuild?(tree: Tree): Promise<Detection | undefined>;
  /** Whether the command for a folder also runs the tests of the projects below it. Default: it does. */
  coversInner?(tree: Tree): boolean;

  /** Its compilers and interpreters. Results are not kept past a change of one. */
  tools: string[];
  /** Programs that only judge how code is written. Beside a mutant, each just succeeds. */
  linters?: string[];
  /** Its runners compile what they test, so an old build cannot run in place of the code. */
  compiles?: boolean;

  /** Matches the name of a project's folder or file of installed packages, which every run borrows. */
  packages?: RegExp;
  /** Patterns, as in a .gitignore, for what its tools leave in a project. That is never part of a change. */
  litter?: string[];
  /** Matches an ignored name that says that some work is already done, or which tests to run. No run sees it. */
  remembers?: RegExp;
  /** Folders that no run sees either, where one of these files lies beside them: a build would keep a test that is gone. */
  staleBuilds?: Record<string, string[]>;

  /**
   * The variables to set or remove for any command. They keep a build tool from answering a task from a cache, storing
   * ours there, or handing it to a daemon outside the sandbox.
   */
  environment?(env: Environment, place: Place): Environment;
  /** Mends a word of the test command that would undo one of those variables. */
  restateWord?(word: string, place: Place): string;
  /** The variables by which its runners' hooks get in. */
  hookVariables?(run: Run): Environment;
  shims?: Shim[];
}
