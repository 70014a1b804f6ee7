// How the engine talks to a runner that stays warm. All of it passes through one folder, which COUNTERFOIL_SWITCH names.
//
//   state          The ids of the mutants that are on, and on a second line, as JSON, the changes of value that they make.
//                  With no id, every place that is reached is logged. Each new process reads this file.
//                  A third line may hold the `Orders` of call-protocol.ts.
//   hits           The log. A number is a place that was reached, and may be followed by JSON: a result's shapes, and the call.
//                  `# MS NAMES` says that a test begins or, with no names, that hooks run. Before any such line, code loads.
//                  Where code loads on first use, `!` stands before a place that was reached as it did.
//   request.json   The `Request`, until it is answered. Its tests are in selection.json, as for any run.
//   spared.json    Test files that a runner need not load until it is asked for them.
//   mutated.json   The files that hold mutants, for a runner that compiles only those.
//   requests       A named pipe. One byte says that there is a request.
//   answers        A named pipe, for the `Answer`s. The results are in a report, as for any run.

export interface Request {
  id: number;
  /** The text for `state`. */
  state: string;
  /** The project's code must be loaded anew, with the mutants on. */
  fresh: boolean;
  /** How long the tests may take. */
  ms: number;
  /** The test files that later requests may name, for a runner that gains by loading them together. */
  files: string[];
}

/** `begun` is sent once the runner has loaded or built what it needs. One of the others follows. */
export const ANSWERS = { begun: "b", done: "d", hung: "h", died: "x" } as const;
export type Answer = keyof typeof ANSWERS;

/** How a runner's own process was started, so that it can be started again without what wraps it. */
export interface Launch {
  command: string[];
  /** How many words after the program are its own options. */
  options?: number;
  cwd: string;
  env: Record<string, string | undefined>;
}
