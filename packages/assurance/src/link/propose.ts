// Proposes tests for the criteria that have none, and records what a person makes of that.
import { type Finding, groupBy } from "@counterfoil/core/internal";
import {
  type FollowedLink,
  linkMaker,
  pairOf,
  proposeTests,
  type RecordedLink,
  type Target,
  writtenTests,
} from "@counterfoil/criteria/internal";
import { linkFindings } from "../prove/findings.js";
import { withSurvey } from "../prove/list.js";
import { type CriteriaOptions, listed, type ProvedCriterion } from "../prove/model.js";
import { headline } from "../wording.js";
import { updateLinks } from "./file.js";

export interface ProposedTest {
  test: string;
  path: string;
  line: number;
}

export interface OpenCriterion extends Pick<ProvedCriterion, "spec" | "id" | "text" | "line" | "pending"> {
  /** Up to three, the likeliest first. None of them counts until it is confirmed. */
  proposed: ProposedTest[];
}

export interface LinkProposals {
  total: number;
  /** How many have a test already. `criteria` has the others. */
  linked: number;
  criteria: OpenCriterion[];
  findings: Finding[];
  /**
   * Writes these proposals to `counterfoil-links.json` with this status, and brings the file's other links up to date
   * with renamed tests and criteria.
   */
  record(status: RecordedLink["status"], tests: readonly ProposedTest[]): void;
}

const COMMITS_READ = 2000;

const isWhole = ({ target, tests, isReworded }: FollowedLink) => target && !isReworded && tests.length > 0;
const criterionOf = (link: RecordedLink) => pairOf({ ...link, test: "" });

/** Runs no test, and writes nothing until `record` is called. */
export function proposeLinks(options: CriteriaOptions = {}): Promise<LinkProposals> {
  return withSurvey(options, async (found, { source, project, redactor }) => {
    const { targets, links, followed } = found;
    const tests = await writtenTests(project);
    const recorded = groupBy(followed, ({ target }) => target?.criterion);
    const earlier = ({ criterion }: Target, status: string, isReworded: boolean) =>
      (recorded.get(criterion) ?? []).flatMap((each) =>
        each.link.status === status && each.isReworded === isReworded ? each.tests : [],
      );
    const open = targets.filter(({ criterion }) => links.testsOf(criterion).length === 0);
    const proposals = await proposeTests(open, {
      ...{ project, tests, commits: source.isRepository ? await source.history().changedTogether(COMMITS_READ) : [] },
      // A reworded criterion most likely keeps its tests.
      favouritesOf: (target) => earlier(target, "confirmed", true),
      isRejected: (target, { id }) => earlier(target, "rejected", false).some((test) => test.id === id),
    });

    const makeLink = linkMaker(tests);
    const privates = await source.uncommittable(found.specs.map(({ path }) => path));
    const drafts = new Map<ProposedTest, RecordedLink>();
    const criteria = proposals.map((proposal): OpenCriterion => {
      const { spec, id, text, line, pending } = listed(proposal, found, redactor);
      const proposed = proposal.tests.map((test) => {
        const shown = { test: redactor.text(test.id), path: test.source.path, line: test.definition.line };
        drafts.set(shown, {
          ...makeLink("proposed", proposal, test),
          ...(!privates.has(spec) && { text: headline(text) }),
        });
        return shown;
      });
      return { spec, id, text, line, ...(pending && { pending }), proposed };
    });

    const states = new Map(followed.map((each) => [pairOf(each.link), each]));
    function upToDate(link: RecordedLink, settled: ReadonlySet<string>): RecordedLink[] {
      const state = states.get(pairOf(link));
      const [test] = state?.tests ?? [];
      if (!state) return [link];
      if (state.target && test && isWhole(state))
        return [{ ...makeLink(link.status, state.target, test), text: link.text }];
      // What a person confirmed stays until they replace it, or delete it.
      const now = state.target && tests[0] ? makeLink(link.status, state.target, tests[0]) : link;
      return link.status === "confirmed" && !settled.has(criterionOf(now)) ? [link] : [];
    }

    function record(status: RecordedLink["status"], chosen: readonly ProposedTest[]): void {
      const added = chosen
        .flatMap((each) => drafts.get(each) ?? [])
        .map(({ text, ...link }) => ({ ...link, status, ...(status === "proposed" && { text }) }));
      const settled = new Set(status === "confirmed" ? added.map(criterionOf) : []);
      const answered = new Set(status === "rejected" ? [] : added.map(criterionOf));
      updateLinks(options.root ?? ".", (old) => {
        const kept = old
          .flatMap((link) => upToDate(link, settled))
          .filter((link) => link.status !== "proposed" || !answered.has(criterionOf(link)));
        return status === "proposed" ? [...added, ...kept] : [...kept, ...added];
      });
      for (const link of added) if (status !== "proposed") states.delete(pairOf(link));
    }

    const total = targets.length;
    return { total, linked: total - open.length, criteria, findings: linkFindings(found, [], redactor), record };
  });
}
