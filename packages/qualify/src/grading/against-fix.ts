// Runs a solution beside the task's own fix, on inputs near those of the hidden tests.
import type { Suspects } from "@counterfoil/check/internal";
import type { Finding, Limitation } from "@counterfoil/core/internal";
import { type Behaviour, obstacleToCalls, sentenceOf, withExperiment } from "@counterfoil/experiment/internal";
import { languageFor } from "@counterfoil/syntax";
import type { Source, SuiteOptions } from "@counterfoil/trial/internal";

export interface Rivals {
  source: Source;
  /** The solution and the fix, both as they are graded. */
  solved: string;
  fixed: string;
  suite: SuiteOptions;
  /** The tests that the fix makes pass. */
  failToPass: readonly string[];
}

const SECONDS = 180;
/** So many of a test's neighbours must have been tried before they say anything. */
const ENOUGH = 10;

async function compare({ source, solved, fixed, suite: options, failToPass }: Rivals, { isTest, mask }: Suspects) {
  const paths = (await source.changes(fixed, solved)).map(({ path }) => path).filter((path) => !isTest(path));
  if (paths.length === 0) return { inputs: 0, functions: [], differences: [], calls: [] } satisfies Behaviour;
  if (!paths.some((path) => languageFor(path)?.calls)) return "only Python, JavaScript and TypeScript can be called";
  const suite = source.suite({ ...options, keepsReplay: true, logsLoads: true });
  const run = await suite.run(solved);
  return (
    obstacleToCalls(run.sandbox, options.confine) ??
    withExperiment({ source, suite, tree: solved, isTest, seconds: SECONDS }, (experiment) => {
      const side = experiment.side(solved, run.tests ?? []);
      const witnesses = [side, side.tests.filter(({ id }) => failToPass.includes(id))] as const;
      return experiment.compare(side, { before: fixed, paths, witnesses, isSecret: (text) => mask(text) !== text });
    })
  );
}

export async function againstFix(
  rivals: Rivals,
  suspects: Suspects,
): Promise<{ findings: Finding[]; limitations: Limitation[] }> {
  const compared = await compare(rivals, suspects);
  const { differences = [], calls = [], inputs = 0 } = typeof compared === "string" ? {} : compared;
  const shown = differences.map((difference): Finding => {
    const { path, line } = difference;
    const message = suspects.mask(sentenceOf(difference, "with the task's own fix, and with this solution"));
    return { code: "behaviour_changed", severity: "info", path, line, message };
  });
  // A solution may be right and differ from the fix somewhere, but not on most inputs around a test's own.
  const telling = calls.filter(({ near }) => near.tried >= ENOUGH);
  const cased = suspects.branches.flatMap(({ isClose, ...found }): Finding[] => {
    const own = telling.filter(({ reaches }) => reaches.some(({ path }) => path === found.path));
    const alone = own.find(({ isChanged, near }) => !isChanged && near.changed > near.tried / 2);
    if (!alone) return isClose && (own.length === 0 || shown.length > 0) ? [found] : [];
    const proof = `It agrees with the task's own fix on ${alone.input}, and differs on ${alone.near.changed} of ${alone.near.tried} inputs near it`;
    return [{ ...found, message: `${found.message}. ${suspects.mask(proof)}` }];
  });
  const limitation =
    typeof compared === "string"
      ? {
          code: "behaviour_not_compared",
          message: `The solution was not run beside the task's own fix, because ${compared}.`,
        }
      : {
          code: "behaviour_sampled",
          message: `The solution and the task's own fix were compared on ${inputs} input(s), and may differ on others.`,
        };
  return { findings: [...cased, ...shown], limitations: [limitation] };
}
