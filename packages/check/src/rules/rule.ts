import { oneLine, shortened } from "@counterfoil/core/internal";
import type { Cause, CheckReceipt } from "@counterfoil/receipts/internal";
import type { TestResult } from "@counterfoil/trial";

export type ReceiptFinding = CheckReceipt["findings"][number];

export type ShownMutant = NonNullable<NonNullable<Cause["replay"]>["mutant"]>;

export interface CodeDescription {
  meaning: string;
  /** What to do next, short of accepting it: an agent reads this too. */
  remedy: string;
  /** This finding fails the check even if it is accepted, so `--accept` refuses it. */
  final?: true;
}

/** A finding before it is weighed. `subject` gives it a test, a path and a line. */
export interface Found extends ReceiptFinding {
  subject?: TestResult;
  /** The bug that proves it. */
  mutant?: ShownMutant;
  /** The failure that proves it, where that is not its subject's own. */
  output?: string;
  /** It is an error only because the check is strict. */
  isRaised?: boolean;
}

/** Reads evidence, and runs nothing. Its warnings give REVIEW, and are errors under `--strict`. */
export interface Rule<E> {
  codes: Record<string, CodeDescription>;
  inspect(evidence: E): Found[] | Promise<Found[]>;
}

const MAX_CAUSE = 300;

/** A finding about one test. `what` follows the test's id. */
export function about(subject: TestResult, code: string, severity: Found["severity"], what: string): Found {
  return { code, severity, subject, test: subject.id, message: `${subject.id} ${what}` };
}

/** The runner's account of a failure, in one line, to end a message with. */
export function causeOf({ message = "" }: TestResult): string {
  const line = oneLine(message);
  return line && `: ${shortened(line, MAX_CAUSE)}`;
}
