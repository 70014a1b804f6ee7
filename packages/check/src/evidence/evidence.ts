import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { Confinement } from "@counterfoil/exec";
import type {
  Acceptance,
  BehaviourExtension,
  CheckReceipt,
  ExperimentsExtension,
} from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import type { Source, Suite, TestResult, TestRun, TreeChange } from "@counterfoil/trial/internal";
import type { EditedTest } from "../experiments/edited-test.js";
import type { Policy } from "../policy.js";
import type { ChangeText } from "../reading/change.js";
import type { Found } from "../rules/rule.js";
import type { Role, TrialSettings } from "../settings.js";
import type { Definitions } from "./definitions.js";

/** A change, and how it is to be judged. */
export interface Trial {
  source: Source;
  /** Trees of that source. */
  base: string;
  head: string;
  /** The commit from which the base was made. Default: HEAD. */
  baseCommit?: string;
  /** The head is a commit or the index, so it holds no file that the user's git would leave out. */
  isCommitted?: boolean;
  command: readonly string[];
  settings: TrialSettings;
  /** Default: nothing is accepted, warnings stay warnings, and cached results are used. */
  policy?: Policy;
  /** What people have accepted in earlier checks. */
  acceptances?: readonly Acceptance[];
  redactor: Redactor;
  confine?: Confinement;
  /** Called as the run of each tree starts. */
  onProgress?: (role: Role) => void;
  /** Called as any other long step starts, with a few words on it. */
  onStep?: (step: string) => void;
  /** Called as each mutant has been tried. */
  onMutants?: (progress: { tried: number; planned: number; secondsLeft: number }) => void;
  /** Called with all the findings that are certain so far, each time there may be more. They give no verdict. */
  onFindings?: (soFar: Pick<CheckReceipt, "findings" | "extensions">) => void;
}

export type Runs = Record<Role, TestRun>;
export type TestLists = CheckReceipt["tests"];

/** What is known of a change before any test runs. */
export interface ChangeEvidence extends Omit<Trial, "command"> {
  changes: TreeChange[];
  /** Whether a path holds tests or their data. */
  isTest(path: string): boolean;
  /** Where tests are defined, on any tree. */
  definitions: Definitions;
  /** The changed files, parsed. */
  text: ChangeText;
  /** What the rules that read these files found, and what they could not read. */
  reading: { findings: Finding[]; limitations: Limitation[] };
  /** The old text of each test file, with the source's renames applied to it. */
  followed: ReadonlyMap<string, string>;
}

/** The four trees, and what ran on them. */
export interface Tested extends ChangeEvidence, Pick<Trial, "command"> {
  suite: Suite;
  trees: Record<Role, string>;
  /** The runs as they were made. Equal trees share one. */
  recorded: Runs;
  /** The runs, each partial one filled in with the results of the tests that the change left alone. */
  runs: Runs;
  /** The test files that each partial run was asked for. */
  selected: Partial<Record<Role, string[]>>;
  /** The changed paths that decide which tests run, or how they are counted. */
  harnessEdits: string[];
  /** The runners that the command is sure to start. */
  expectedRunners: string[];
}

export interface Rename {
  from: TestResult;
  to: TestResult;
  /** Nobody renamed it: its title holds a value, which is computed, random or in an edited row of a table. */
  computed?: boolean;
}

export interface Flake {
  test: TestResult;
  /** Whether it also varies without the change. */
  onBase: boolean;
}

/** All that the tests showed. In `runs`, each test has the id that it has on the head. */
export interface Evidence extends Tested {
  lists: TestLists;
  /** The tests that pass as the change left them, or are gone, and fail as they were first written. */
  originalFailures: TestResult[];
  renames: Rename[];
  flakes: Flake[];
  standIns?: StandIn[];
  /** What the experiments showed, and their counts. */
  shown?: Found[];
  experiments?: ExperimentsExtension;
  behaviour?: BehaviourExtension;
  edited?: EditedTest[];
  /** For each test that was removed together with the code that only it ran: that code, in words. */
  removedCode?: ReadonlyMap<string, string>;
}
/** A changed file that the tests did not run, and what they may have run in its place. */

export interface StandIn {
  path: string;
  copy: string;
}
