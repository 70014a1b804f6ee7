import { oneLine } from "@counterfoil/core/internal";
import type { BothSides, Chosen } from "@counterfoil/qualify/internal";
import type { TestResult } from "@counterfoil/trial";
import { naming } from "../failures.js";

/** SWE-bench's parser once took pytest's progress for a test. */
const PROGRESS = /^\[\s*\d+%\]$/;

const cut = (id: string) => id.split(/\s/, 1)[0] ?? id;

/** The names that SWE-bench's log parsers could give a test, from the surest kind to the loosest. */
function aliasesOf({ id, file = "", names = [] }: TestResult): string[][] {
  const title = names.at(-1) ?? id;
  const inModule = [file.replace(/\.py$/, "").split("/"), names.slice(0, -1)].flat();
  // Django's module path starts at a folder that only its runner knows.
  const django = inModule.flatMap((_, from) => {
    const place = inModule.slice(from).join(".");
    return [`${title} (${place})`, `${title} (${place}.${title})`];
  });
  const afterFile = id.slice(id.indexOf("::") + "::".length);
  return [
    [id],
    [oneLine(id), [file, ...names].join(" > "), ...django],
    id.includes(".py::") ? [cut(id), cut(id.replace(/\[\/.*(\/[^/]*\])$/, "[$1"))] : [],
    [...(id.includes("::") ? [afterFile] : []), names.join(" "), names.join(" > "), names.join(" - ")],
    [title],
  ];
}

/** Finds the tests that one of SWE-bench's ids stands for. A cut or bare id can stand for several. */
function createMatcher(tests: readonly TestResult[]): (theirs: string) => string[] {
  const tiers: Map<string, string[]>[] = [];
  for (const test of tests) {
    aliasesOf(test).forEach((aliases, tier) => {
      tiers[tier] ??= new Map();
      for (const alias of new Set(aliases)) {
        const ids = tiers[tier].get(alias);
        if (ids) ids.push(test.id);
        else tiers[tier].set(alias, [test.id]);
      }
    });
  }
  return (theirs) => tiers.map((tier) => tier.get(theirs) ?? tier.get(oneLine(theirs))).find(Boolean) ?? [];
}

/** SWE-bench's two lists of tests in our ids, checked against what the tests do here. */
export function mapLists(targets: readonly string[], others: readonly string[], observed: BothSides): Chosen {
  const match = createMatcher(observed.tests);
  const [fixed, steady] = [new Set(observed.fixed), new Set(observed.stillPassing)];
  const passes = (id: string) => fixed.has(id) || steady.has(id);
  const [wanted = [], kept = []] = [targets, others].map((list) => list.filter((id) => !PROGRESS.test(id)));
  const absent = (list: string[]) => list.filter((id) => match(id).length === 0);
  const red = (list: string[]) => [...new Set(list.flatMap(match))].filter((id) => !passes(id));
  const listed = [...new Set([...wanted, ...kept].flatMap(match))].sort();
  const green = wanted.filter((id) => match(id).length > 0 && match(id).every((ours) => steady.has(ours)));
  // SWE-bench takes an expected failure for a pass. It shows nothing of a fix, so other targets must.
  const skipped = new Set(observed.tests.filter(({ outcome }) => outcome === "skipped").map(({ id }) => id));
  const hasTarget = listed.some((id) => fixed.has(id));
  const excused = red(wanted).filter((id) => hasTarget && skipped.has(id));
  const unfixed = red(wanted).filter((id) => !excused.includes(id));
  const why = observed.tests.find(({ outcome, message }) => outcome === "failed" && message);
  const hint = why ? ` (${why.id} fails: ${why.message?.trim().split("\n").at(-1)})` : "";
  return {
    fail_to_pass: listed.filter((id) => fixed.has(id)),
    pass_to_pass: listed.filter((id) => steady.has(id)),
    findings: [
      ...naming("target_not_found", `with the fix, no test has these FAIL_TO_PASS ids${hint}`, absent(wanted), "error"),
      ...naming("target_not_fixed", "these FAIL_TO_PASS tests do not pass here with the fix", unfixed, "error"),
      ...naming(
        "tests_left_out",
        "these FAIL_TO_PASS tests are skipped or expected to fail, so they are left out",
        excused,
      ),
      ...naming("target_not_failing", "these FAIL_TO_PASS tests pass here without the fix", green, "error"),
      ...naming("tests_not_found", "no test has these PASS_TO_PASS ids, so they are left out", absent(kept)),
      ...naming("tests_left_out", "these PASS_TO_PASS tests do not pass here, so they are left out", red(kept)),
    ],
  };
}
