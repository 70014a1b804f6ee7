import { basename } from "node:path";
import { checkChange, findingCodes, keepTree } from "@counterfoil/check/internal";
import { CounterfoilError, couldNot, hasErrors } from "@counterfoil/core/internal";
import { parseConfig } from "@counterfoil/receipts/internal";
import type { TestedFolder, TurnTester, TurnTests } from "@counterfoil/run/internal";
import { type Agent, PROTOCOLS } from "../agents.js";
import { switchedOffBy } from "../trust.js";
import { claimsTestsPass } from "./claims.js";
import { timeLimit } from "./time-limit.js";
import {
  contradicted,
  failingOn,
  lacksVariables,
  leftBroken,
  NOT_ITS_DOING,
  rulesChanged,
  TURN_CODES,
  type TurnFinding,
  turnFindings,
  unchecked,
} from "./verdict.js";

const treeOf = ({ root, store, rules }: TestedFolder, more: { commit?: string; signal?: AbortSignal }) =>
  keepTree({ dir: root, store, out: rules.out, ...more });

export const beginTests: TurnTester["begin"] = async (folder, { earlier, owed, madeFrom }) => {
  // A failure here must not hold up the prompt. The turn's end says that it could not be checked.
  const base = (owed && earlier?.head) || (await treeOf(folder, { commit: madeFrom }).catch(() => null));
  const isAsFound = madeFrom === undefined && (!owed || earlier?.digest === folder.digest);
  return {
    base,
    head: base,
    digest: isAsFound ? folder.digest : "",
    receipt: null,
    findings: [],
    failing: earlier?.head === base ? earlier.failing : [],
    left: earlier?.left ?? [],
    raised: [],
  };
};

interface Stop {
  said?: string;
  changed: string[];
  agent: Agent;
  /** The folder that holds the agent's settings. */
  project: string;
  startedAt: number;
}

export async function judgeTests(folder: TestedFolder, before: TurnTests, stop: Stop) {
  const { limit, usable } = timeLimit(stop.agent, stop.project);
  const deadline = stop.startedAt + usable * 1000;
  const signal = AbortSignal.timeout(Math.max(0, Math.round(deadline - Date.now())));
  // Mutants stop early enough for the rest of the verdict to be given.
  const time = { signal, endsAt: deadline - usable * 150 };
  const claims = claimsTestsPass(stop.said ?? "");
  const wasUnchecked = before.findings.some(isUnchecked);
  const earlier = {
    ...before,
    digest: folder.digest,
    findings: before.findings.filter(({ code }) => !TURN_CODES.includes(code)),
  };
  // A failure can be fixed outside the tree, for example by an install, so a failed check is always run again.
  const mustRun = wasUnchecked || hasErrors(earlier.findings) || (claims && earlier.failing.length > 0);
  const tests = await check(folder, earlier, mustRun, { ...time, agent: stop.agent }).catch(
    (error: unknown): TurnTests => {
      const cause = signal.aborted
        ? `time ran out. The hook has ${limit} s; raise its timeout in the agent's settings, or name quicker tests in counterfoil.json`
        : couldNot("run them", error).message;
      // A failure that an earlier stop found is reported until a check clears it.
      return { ...earlier, failing: [], findings: [unchecked(cause), ...earlier.findings] };
    },
  );
  const isContradicted = claims && tests.failing.length > 0;
  const findings = [
    ...(isContradicted ? [contradicted(tests.failing)] : []),
    ...tests.findings,
    ...stop.changed.filter((path) => holdsRules(path, folder.root)).map(rulesChanged),
  ];
  if (findings.some(isUnchecked)) return { tests: { ...tests, findings }, sendBack: isContradicted };

  const warnings = findings
    .filter(({ severity, code }) => severity === "warning" && !NOT_ITS_DOING.includes(code))
    .map(({ code, path }) => `${code} ${path ?? ""}`);
  const sendBack = hasErrors(findings) || warnings.some((each) => !earlier.raised.includes(each));
  return { tests: { ...tests, findings, raised: [...new Set([...earlier.raised, ...warnings])] }, sendBack };
}

const isUnchecked = ({ code }: TurnFinding) => code === "turn_unchecked";

/** Of the variables that GitHub Actions always sets, Gemini CLI passes on the first and not the second. */
const isEnvironmentStripped = (agent: Agent) =>
  agent === "gemini" && !!process.env.GITHUB_ENV && !process.env.GITHUB_SHA;

function holdsRules(path: string, root: string): boolean {
  const files = Object.values(PROTOCOLS).flatMap(({ settingsFile, plugin }) => [settingsFile, plugin?.path]);
  if (path === "counterfoil.json" || files.includes(path)) return true;
  try {
    // Claude Code itself saves permissions there.
    return path === ".claude/settings.local.json" && switchedOffBy("claude", root) !== undefined;
  } catch {
    return true;
  }
}

async function check(
  folder: TestedFolder,
  earlier: TurnTests,
  mustRun: boolean,
  { signal, endsAt, agent }: { signal: AbortSignal; endsAt: number; agent: Agent },
): Promise<TurnTests> {
  const { root, store, rules } = folder;
  const head = await treeOf(folder, { signal });
  const { base } = earlier;
  if (base === null) throw new CounterfoilError("baseline_lost", "the files could not be read when the turn began");
  if (head === earlier.head && !mustRun) {
    return earlier.receipt === null ? { ...earlier, findings: leftBroken(earlier.left) } : earlier;
  }

  // The turn's own receipt judges the scope, and is not signed. A turn, unlike a change, need not fix anything.
  const settings = parseConfig(JSON.stringify(folder.config), "counterfoil.json");
  const config = { ...settings, declare: undefined, deny: undefined, sign: undefined, staged: false };
  const { receipt, path } = await checkChange({
    dir: root,
    base: `the turn's start (${base.slice(0, 12)})`,
    between: { store, base, head, config },
    detect: true,
    scopeOnly: false,
    strict: false,
    requireFix: false,
    accept: ["test_still_failing"],
    out: rules.out,
    signal,
    endsAt,
  });
  const failing = failingOn(receipt);
  const stillLeft = earlier.left.filter((id) => receipt.tests.still_failing.includes(id));
  const left = [...stillLeft, ...failing.filter((id) => receipt.tests.broken.includes(id))];
  const findings = [...turnFindings(receipt, findingCodes()), ...leftBroken(stillLeft)];
  const isKnown = (id: string) =>
    stillLeft.includes(id) || receipt.findings.some((each) => each.test === id && each.code === "test_waived");
  const unexplained = receipt.tests.still_failing.filter((id) => !isKnown(id));
  const isExpected = settings.accept?.some((each) => each.trim().startsWith("test_still_failing"));
  if (isEnvironmentStripped(agent) && unexplained.length > 0 && !isExpected && !hasErrors(findings))
    findings.unshift(lacksVariables(unexplained));
  return { ...earlier, head, receipt: basename(path), findings, failing, left };
}
