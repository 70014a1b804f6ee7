import type { Mutant } from "@counterfoil/mutate";
import type { TestResult } from "@counterfoil/runners/internal";
import type { SourceFile } from "@counterfoil/syntax";
import type { ChangedFile } from "../reading/change.js";

export type Definition = SourceFile["tests"][number];
/** An old test that the change may have weakened. */

export interface Suspect {
  /** The file that the test was in, as it was. */
  source: SourceFile;
  definition: Definition;
  /** The test's own text was edited or removed, and not only something that it uses. */
  direct: boolean;
  /** The changed file that casts the doubt. */
  cause: ChangedFile;
}
/** A bug that the tests caught before the change, and miss after it. */

export interface LostBug extends Pick<Mutant, "path" | "line" | "description"> {
  /** The old test that caught it. */
  catcher: TestResult;
  /** Git's patch, for the changed code. */
  patch: string;
}
/** One old test, with each of the results that it gave: a table gives many. */

export interface EditedTest extends Suspect {
  results: TestResult[];
  /** Every edit that bears on it. */
  doubts: Suspect[];
  isRemoved: boolean;
  /** Undefined until mutants have been tried. */
  outcome?: "no_weaker" | "weaker" | "expects_something_else" | "undecided";
  /** Why it is undecided, or how it was cleared. */
  reason?: string;
  bug?: LostBug;
  /** For a removed test: others now check what it did. */
  isReplaced?: boolean;
}
