import { type Finding, groupBy } from "@counterfoil/core";
import type { Criterion, Links, Spec } from "@counterfoil/criteria";
import type { Redactor } from "@counterfoil/redact";
import type { Standing } from "../evidence/standing.js";
import type { RootOption } from "../files.js";
import type { CaughtMutant } from "../observe/oracle.js";
import { abridged } from "../wording.js";
import { idOf } from "./results.js";
import type { Survey } from "./specs.js";

export interface CriteriaOptions extends RootOption {
  /** Files of criteria, from the root. Default: all that can be found. */
  files?: readonly string[] | undefined;
  /** Patterns for the tests. Default: `tests` in `counterfoil.json`, else the usual names and folders. */
  tests?: readonly string[] | undefined;
  /** Makes it an error that a criterion has no test, or that a file of criteria cannot be read. */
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
  /** The tests that cite it. */
  tests: string[];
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
export function listed(spec: Spec, criterion: Criterion, links: Links, redactor: Redactor): ProvedCriterion {
  const { id, text, line, ticked } = criterion;
  const tests = [...new Set(links.testsOf(criterion).map((test) => redactor.text(idOf(test))))];
  const words = { id: redactor.text(id), text: redactor.text(text) };
  return { spec: spec.path, ...words, line, ...(ticked !== undefined && { ticked }), tests, observation: "not_run" };
}

/** What is wrong with the specs and their citations, whatever the tests do. */
export function linkFindings(
  { specs, links, unreadable }: Survey,
  criteria: ProvedCriterion[],
  redactor: Redactor,
  requireAll = false,
): Finding[] {
  const paths = new Set(specs.map(({ path }) => path));
  const citations = links.findings
    .filter((finding) => finding.specs.length === 0 || finding.specs.some((path) => paths.has(path)))
    .map(({ specs: _, ...finding }) => ({ ...finding, message: redactor.text(finding.message) }));
  const lacking = criteria.filter(({ tests, ticked }) => tests.length === 0 && (requireAll || ticked));
  const untested = [...groupBy(lacking, ({ spec }) => spec)].map(([path, own]): Finding => {
    const message = `no test cites ${abridged(own.map(({ id }) => id))}${requireAll ? "" : ", though a box is ticked"}`;
    return {
      code: "criterion_untested",
      severity: requireAll ? "error" : "warning",
      path,
      line: own[0]?.line,
      message,
    };
  });
  const unread = unreadable.map((finding): Finding => (requireAll ? { ...finding, severity: "error" } : finding));
  return [...unread, ...citations, ...untested];
}
