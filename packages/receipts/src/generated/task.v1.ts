// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/task.v1.js";

export const repositoryTaskSchema = validate as Schema<RepositoryTask>;

/**
 * A benchmark task on a git repository: CORPUS/tasks/ID/task.json. The paths of its files start at its own folder.
 */
export interface RepositoryTask {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.task.v1";
  /**
   * The task's id, and the name of its folder.
   */
  task_id: string;
  /**
   * For people.
   */
  title: string;
  /**
   * The family of the bug, for readiness.
   */
  category?: string;
  /**
   * The kind of surface under test, for readiness.
   */
  lane?: string;
  /**
   * The language, for readiness.
   */
  runtime?: string;
  /**
   * The project's folder in a clone, from the corpus.
   */
  repository: string;
  /**
   * The commit that an agent starts from.
   */
  base: {
    /**
     * Its id.
     */
    commit: string;
    /**
     * Its tree's id.
     */
    tree: string;
  };
  /**
   * The commit that the task was made from. It need not exist any more.
   */
  fix_commit?: string;
  /**
   * The test command. No shell reads it.
   *
   * @minItems 1
   */
  command: string[];
  /**
   * A shell line that prepares the workspace before each run.
   */
  setup: string | null;
  /**
   * Patterns for the JUnit XML that the command writes.
   */
  junit: string[];
  /**
   * The deadline of each run, in seconds.
   */
  timeout: number;
  /**
   * Patterns for tests and their data. Grading restores what they match.
   */
  tests: string[];
  /**
   * The project's own files that the command takes its steps from. Grading restores them.
   */
  runner_files: string[];
  prompt: PinnedFile;
  fix: PinnedFile1;
  /**
   * A patch to the base; null where its own tests show the bug.
   */
  hidden_tests: PinnedFile2 | null;
  /**
   * Wrong solutions, as patches to the base. Each must be caught.
   */
  controls: PinnedFile2[];
  /**
   * Ids of the tests that fail without the fix and pass with it.
   *
   * @minItems 1
   */
  fail_to_pass: string[];
  /**
   * Ids of the tests that pass on both sides.
   */
  pass_to_pass: string[];
  /**
   * Optional keys that later releases add, by name. A reader skips those that it does not know.
   */
  extensions?: {
    /**
     * Present where grading restores the tests inside source files and keeps their code. It lists the source files that hold hidden tests.
     */
    inline_tests?: string[];
    /**
     * Present once the base's git objects are in CORPUS/bases/FORMAT/pack. They then serve in place of repository.
     */
    packed?: {
      /**
       * The project's folder in the base's tree; empty for its top.
       */
      folder: string;
    };
    /**
     * Keys of the imported instance that an export gives back, such as repo and version.
     */
    swe_bench?: {
      [k: string]: string;
    };
    /**
     * Where the task came from.
     */
    origin?: {
      /**
       * The repository's name, such as owner/name.
       */
      repository: string;
      /**
       * When the fix was made, as an RFC 3339 time in UTC.
       */
      date?: string;
    };
    /**
     * False while the prompt is the commit's message or the instance's statement. task seal sets it once the prompt is edited.
     */
    prompt_rewritten?: boolean;
    /**
     * Present where the packages are installed from the base's lock file, once for all tasks that have it. A setup that starts with the same command does not repeat it.
     */
    environment?: {
      /**
       * The lock file's name.
       */
      lock: string;
      /**
       * SHA-256 of its bytes.
       */
      sha256: string;
      /**
       * The shell line that installs from it.
       */
      install: string;
    };
    /**
     * The imported instance, less the texts that stand unchanged in the files of the task.
     */
    swe_bench_record?: {
      [k: string]: unknown;
    };
    /**
     * Present in an export's copy, which has no fix for a solution to find. It lists the paths that the fix changes.
     */
    withheld_fix?: string[];
    [k: string]: unknown;
  };
}
/**
 * What an agent is told.
 */
export interface PinnedFile {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * The known-good fix, as a patch to the base.
 */
export interface PinnedFile1 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * A file and its digest.
 */
export interface PinnedFile2 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
