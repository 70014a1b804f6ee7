import type { Trial } from "./evidence/evidence.js";
import type { KeptTrees } from "./kept-trees.js";
import type { TrialOptions } from "./settings.js";

export interface CheckOptions extends TrialOptions, Pick<Trial, "onProgress" | "onStep" | "onMutants" | "onFindings"> {
  /**
   * The revision that the change is to land on. The comparison starts where the two parted, and the rules come from
   * the revision itself. Default: the pull request's base, else the default branch as it was last pushed.
   */
  base?: string;
  /** Default: the working tree. */
  head?: string;
  /** Judges the index, in place of the working tree. */
  staged?: boolean;
  /** The project's folder, where patterns start and the command runs. Default: the current one. */
  dir?: string;
  /** The test command. Default: `test` in the base's `counterfoil.json`. */
  command?: readonly string[];
  /** Finds the command from the base's files, if none is named. Default: true. */
  detect?: boolean;
  /** Runs no tests, and judges only the scope and the text of the change. */
  scopeOnly?: boolean;
  /** Replaces the list in the base's `counterfoil.json`. An empty list allows nothing. */
  declare?: readonly string[];
  /** Adds to that file's list. */
  deny?: readonly string[];
  /** The receipts folder. Default: `receipts` in the current directory. */
  out?: string;
  /** The path of a private key with which to sign the receipt. It is read before any test runs. */
  sign?: string;
  /** Compares two trees from `keepTree`, in place of revisions. `base` then only names the first. */
  between?: KeptTrees;
  signal?: AbortSignal;
}
