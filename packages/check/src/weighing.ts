// Turns what the rules found into the findings of a receipt: waived, accepted or made strict.
import { needsReview } from "@counterfoil/receipts/internal";
import { ResultIndex, type TestResult } from "@counterfoil/trial";
import type { Evidence } from "./evidence/evidence.js";
import type { Acceptance, Policy } from "./policy.js";
import type { Found } from "./rules/rule.js";
import { createTestMatcher, matchesPath } from "./waivers.js";

const IN_A_LIST = /^test_(broken|still_failing|vanished|newly_skipped)$/;

export class Weigher {
  /** The ids of the tests that do not fail the verdict, though they stand in a list. */
  readonly waived = new Set<string>();
  readonly accepted: Found[] = [];
  readonly #strict: boolean;
  readonly #waivers: readonly string[];
  readonly #waiversOf: ReturnType<typeof createTestMatcher>;
  readonly #acceptances: (Acceptance & { names: ReturnType<typeof createTestMatcher> })[];
  readonly #used: Set<string>;
  readonly #bent = new Set<string | undefined>();

  constructor(waivers: readonly string[], policy: Policy | undefined) {
    this.#strict = policy?.strict ?? false;
    this.#waivers = waivers;
    this.#waiversOf = createTestMatcher(waivers);
    this.#acceptances = (policy?.accept ?? []).map((each) => ({
      ...each,
      names: createTestMatcher([each.pattern ?? "*"]),
    }));
    this.#used = new Set(policy?.configWaivers);
  }

  /** Whether a finding of this code about this test would be waived or accepted. */
  readonly excuses = (subject: TestResult, code: string): boolean =>
    this.#waiversOf(subject).length > 0 || this.#accepting({ code, subject }).length > 0;

  weigh(found: Found[]): Found[] {
    for (const { code, test } of found) if (code === "test_bent") this.#bent.add(test);
    return found.flatMap((finding) => this.#weighOne(finding));
  }

  /** A flaky failure is no failure, and a test that failed only through its subtests is excused with them. */
  excuseImplied(found: Found[], { runs, flakes }: Evidence): Found[] {
    for (const { test } of flakes)
      if (runs.head.tests?.some(({ id, outcome }) => id === test.id && outcome === "failed")) this.waived.add(test.id);
    const onHead = new ResultIndex(runs.head.tests);
    const isImplied = new Set<string | undefined>();
    for (const parent of onHead.tests.filter(({ derived }) => derived)) {
      const causes = onHead.membersOf(parent).filter(({ outcome, derived }) => outcome === "failed" && !derived);
      if (causes.length > 0) isImplied.add(parent.id);
      if (causes.length > 0 && causes.every(({ id }) => this.waived.has(id))) this.waived.add(parent.id);
    }
    return found.filter(
      ({ test, code }) => !isImplied.has(test) || !/^test_(broken|still_failing|waived|flaky)$/.test(code),
    );
  }

  unused(): Found[] {
    const given = this.#acceptances.filter(({ fromConfig }) => !fromConfig).map(({ text }) => text);
    const advice = "it takes whole parts of an id, and * for any text";
    return [
      ...this.#waivers
        .filter((each) => !this.#used.has(each))
        .map((each) => `the waiver "${each}" matches no test that needs one; ${advice}`),
      ...given.filter((each) => !this.#used.has(each)).map((each) => `--accept ${each} matches no finding`),
    ].map((message) => ({ code: "unused_waiver", severity: "warning", message }));
  }

  #weighOne(finding: Found): Found[] {
    const { code, severity, test, message } = finding;
    const waivers = test === undefined || severity === "info" ? [] : this.#waiversOf(finding.subject ?? { id: test });
    const acceptances = this.#accepting(finding);
    for (const text of [...waivers, ...acceptances.map(({ text }) => text)]) this.#used.add(text);
    if (severity === "info") return [finding];
    const isExcused = IN_A_LIST.test(code) && (acceptances.length > 0 || severity === "warning");
    if (test !== undefined && (waivers.length > 0 || isExcused)) this.waived.add(test);
    if (waivers.length > 0) {
      if (code === "original_test_fails") return [];
      return [
        {
          ...finding,
          code: IN_A_LIST.test(code) ? "test_waived" : code,
          severity: "info",
          message: `${message}; waived`,
        },
      ];
    }
    if (acceptances.length > 0) {
      this.accepted.push(finding);
      return [{ ...finding, severity: "info", message: `${message}; accepted` }];
    }
    return [this.#strict && needsReview(finding) ? { ...finding, severity: "error", isRaised: true } : finding];
  }

  #accepting({ code, subject, test, path }: Partial<Found>) {
    const place = path ?? (subject?.runner ? subject.file : undefined);
    const named = subject ?? (test === undefined ? undefined : { id: test });
    // A bent test's old version fails, so whoever accepts the one has accepted the other.
    const isBent = code === "original_test_fails" && this.#bent.has(test);
    return this.#acceptances.filter(
      ({ code: wanted, pattern, names }) =>
        (wanted === code || (isBent && wanted === "test_bent")) &&
        (pattern === undefined ||
          (named && names(named).length > 0) ||
          (place !== undefined && matchesPath(pattern, place))),
    );
  }
}
