import type { Finding } from "@counterfoil/core";
import { idOf, isPending, type Target } from "@counterfoil/criteria/internal";
import type { Redactor } from "@counterfoil/redact";
import type { Standing } from "../evidence/standing.js";
import type { RootOption } from "../files.js";
import type { CaughtMutant } from "../observe/oracle.js";
import type { Survey } from "./specs.js";

export interface CriteriaOptions extends RootOption {
  /** Files of criteria, from the root. Default: all that can be found. */
  files?: readonly string[] | undefined;
  /** Patterns for the tests. Default: `tests` in `counterfoil.json`, else the usual names and folders. */
  tests?: readonly string[] | undefined;
  /** Makes it an error that a criterion has no test, or that a file of criteria cannot be read whole. */
  requireAll?: boolean | undefined;
  signal?: AbortSignal;
}

export interface ProvedCriterion {
  /** The path of its file. */
  spec: string;
  id: string;
  text: string;
  line: number;
  /** Whether its box is ticked, if it has one. That is only a claim. */
  ticked?: boolean;
  /** It stands in an OpenSpec change that has not shipped. */
  pending?: true;
  /** The tests that cite it, or whose link to it was confirmed. */
  tests: string[];
  /** For one with no test: those that `counterfoil-links.json` only proposes. They are not run. */
  proposed?: string[];
  observation: Standing["observation"];
  /** Why it is refuted or inconclusive, as a code. */
  cause?: string;
  /** The proof of a confirmed one. */
  mutant?: CaughtMutant;
}

export interface Proof {
  ok: boolean;
  /** The verdict in one line. */
  detail: string;
  criteria: ProvedCriterion[];
  findings: Finding[];
  /** The receipt's path. Null if no test was run. */
  receipt: string | null;
}

/** A criterion as it stands before any run. */
export function listed({ spec, criterion }: Target, { links, proposed }: Survey, redactor: Redactor): ProvedCriterion {
  const { id, text, line, ticked } = criterion;
  const tests = [...new Set(links.testsOf(criterion).map((test) => redactor.text(idOf(test))))];
  const guesses = tests.length > 0 ? undefined : proposed.get(criterion)?.map((test) => redactor.text(test));
  return {
    ...{ spec: spec.path, id: redactor.text(id), text: redactor.text(text), line },
    ...(ticked !== undefined && { ticked }),
    ...(isPending(spec.path) && { pending: true }),
    tests,
    ...(guesses && { proposed: guesses }),
    observation: "not_run",
  };
}

/** The verdict in one line. `tell` says how some of the criteria stand. */
export function summaryOf(
  criteria: ProvedCriterion[],
  { leaving }: Survey,
  tell: (some: ProvedCriterion[]) => string,
): string {
  const [shipped, pending] = [criteria.filter((each) => !each.pending), criteria.filter((each) => each.pending)];
  return [
    (shipped.length > 0 || pending.length === 0) && `of ${shipped.length} criteria${tell(shipped)}`,
    pending.length > 0 && `of ${pending.length} in pending changes${tell(pending)}`,
    leaving > 0 && `${leaving} that a pending change removes are left out`,
  ]
    .filter(Boolean)
    .join("; ");
}
