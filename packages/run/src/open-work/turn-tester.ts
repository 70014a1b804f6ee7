import type { OpenWork } from "@counterfoil/receipts/internal";

export type TurnTests = NonNullable<NonNullable<OpenWork["turn"]>["tests"]>;

/** A folder whose tests are checked: the watched one, or a worktree of it. */
export interface TestedFolder {
  root: string;
  /** A private folder that lasts from turn to turn. */
  store: string;
  /** The folder's tree digest, now. */
  digest: string;
  /** counterfoil.json as it stood before the turn. */
  config: object;
  rules: OpenWork["rules"];
}

/** Checks the tests of a turn under `check-turns`. This package keeps its state, and knows nothing of tests. */
export interface TurnTester {
  /**
   * Notes the tree that a turn starts from: the folder as it is, or the commit `madeFrom`.
   * `earlier` is from the session's last turn; `owed` says that what that turn did has not all been checked.
   */
  begin(folder: TestedFolder, since: { earlier?: TurnTests; owed?: boolean; madeFrom?: string }): Promise<TurnTests>;
  /** Runs with no lock held, for it may take minutes. `changed` also has the paths that git ignores. */
  judge(
    folder: TestedFolder,
    tests: TurnTests,
    turn: { said?: string; changed: string[] },
  ): Promise<{ tests: TurnTests; sendBack: boolean }>;
}
