// In tape's TAP a test point is one assertion, and only a comment names the test that it belongs to.
import { numbering } from "../ids.js";
import type { ReportedTest } from "../results.js";

export interface Comment {
  text: string;
  /** How many test points came before it. */
  before: number;
}

const SUMMARY = /^((tests|pass|fail|skip|todo) +\d+|ok)$/;

/** The tests that the comments name. Undefined where the comments are not tape's. */
export function byComments(points: ReportedTest[], comments: Comment[]): ReportedTest[] | undefined {
  const titles = comments.filter(({ text }) => !SUMMARY.test(text));
  const isOtherWriters = titles.some(({ text }) => /^(Subtest\b|duration_ms )/.test(text));
  if (titles[0]?.before !== 0 || isOtherWriters) return undefined;
  const unique = numbering();
  return titles.flatMap(({ text, before }, index): ReportedTest[] => {
    const own = points
      .slice(before, titles[index + 1]?.before)
      .map((point) => ({ ...point, label: unique(point.names.join(" > ")) }));
    const names = [text.replace(/^(SKIP|TODO) /, "")];
    if (names[0] !== text) return [{ names, outcome: "skipped" }];
    return own.length > 0 ? [{ names, ...resultOf(own) }] : [];
  });
}

/** A test's result, from those of its assertions. */
export function resultOf(assertions: Pick<ReportedTest, "outcome" | "label" | "message">[]) {
  const failed = assertions.filter(({ outcome }) => outcome === "failed");
  const skippedParts = assertions.filter(({ outcome }) => outcome === "skipped").length;
  const isSkipped = skippedParts > 0 && skippedParts === assertions.length;
  return {
    outcome: failed.length > 0 ? "failed" : isSkipped ? "skipped" : "passed",
    assertionIds: (failed.length > 0 ? failed : assertions).flatMap(({ label }) => label ?? []),
    ...(failed[0] && { message: [failed[0].label, failed[0].message].filter(Boolean).join("\n") }),
    ...(skippedParts > 0 && { skippedParts }),
  } satisfies Partial<ReportedTest>;
}
