// The tools that run the project's tests. The caller names no command, so the server runs only what the base's files say.
import { checkChange, testsReaching } from "@counterfoil/check";
import { ensureUserFolder, relativeInside, resolveInside, sha256Hex } from "@counterfoil/core/internal";
import { needsAttention } from "@counterfoil/receipts/internal";
import { followProgress, reviewOf, type ShownFinding } from "@counterfoil/report/internal";
import { defineTool, type Tool } from "./tool.js";

const HEARTBEAT_MS = 2000;
const MOST_NAMED = 50;

/** Tells the client all along where the work stands, since one that hears nothing gives up. */
async function reporting<T>(
  tell: (message: string) => void,
  work: (listeners: ReturnType<typeof followProgress>["listeners"]) => Promise<T>,
): Promise<T> {
  const progress = followProgress(() => tell(progress.line()));
  const timer = setInterval(() => tell(progress.line()), HEARTBEAT_MS);
  return work(progress.listeners).finally(() => clearInterval(timer));
}

function forAgent({ acceptable, replayable: _, tests = [], ...finding }: ShownFinding) {
  const isOpen = needsAttention(finding);
  return {
    ...finding,
    ...(tests[0] && { test: tests[0], tests: tests.slice(0, MOST_NAMED), test_count: tests.length }),
    needs: !isOpen ? "nothing" : acceptable ? "fix_or_approval" : "fix",
  };
}

const checkTool = defineTool(
  "check_change",
  "Learn what the gate will say of your change, before you say that you are done. It runs the tests before and after the change, and tries mutants on them. Each finding comes with its proof, the test's output and a remedy. One that needs fix_or_approval may be right as it is: then tell the user why, since only a person can accept it. It can take several runs of the tests.",
  {
    base: {
      description: "What to compare with, such as HEAD for uncommitted work. Default: as counterfoil check finds it.",
    },
    strict: {
      type: "boolean",
      description:
        "Default: true, as in CI. False is quicker, and leaves out hollow tests and untested code, as the check of a turn does.",
    },
  },
  async ({ root, base, strict = true, signal, tell }) => {
    // A question asked midway is no verdict on the work, so it must not fail the project's own receipts.
    const out = ensureUserFolder("cache", "asked", sha256Hex(root).slice(0, 16));
    const { receipt, path } = await reporting(tell, (listeners) =>
      checkChange({ dir: root, base: base || undefined, strict, out, signal, ...listeners }),
    );
    const { status, detail, command, tests, limitations } = receipt;
    const review = reviewOf(receipt);
    return {
      ...{ ok: status !== "fail", status, verdict: review.verdict, detail, base: receipt.base, command },
      undecided: review.undecided,
      findings: review.findings.map(forAgent),
      output: review.output.join("\n"),
      changed_tests: review.tests.map(({ tone: _, ...line }) => line),
      limitations,
      tests,
      receipt: path,
    };
  },
);

const reachTool = defineTool(
  "list_tests_reaching",
  "List the tests that run a source file, or one line of it, as the files are now. It runs the tests to see. Use it to choose what to run after an edit, or to learn that no test runs a line.",
  {
    path: { description: "A source file, relative to the root.", required: true },
    line: { type: "integer", description: "From 1. Default: the whole file." },
  },
  ({ root, path, line, signal, tell }) => {
    const inside = relativeInside(root, resolveInside(root, path)) ?? path;
    return reporting(tell, ({ onStep }) => testsReaching({ dir: root, path: inside, line, signal, onStep }));
  },
);

export const RUNNING_TOOLS: Tool[] = [checkTool, reachTool].map((tool) => ({ ...tool, runsCode: true }));
