import { type LinkProposals, type OpenCriterion, proposeLinks } from "@counterfoil/assurance/internal";
import { shortened } from "@counterfoil/core/internal";
import { EXIT } from "../../frame/command.js";
import { startProgress } from "../../frame/live-progress.js";
import { patternsOf } from "../shared-flags.js";
import { attentionLines, CRITERIA_FLAGS } from "./criteria-lines.js";
import { askAboutLinks } from "./link-questions.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

const CRITERIA_SHOWN = 5;
const LONGEST_TEXT = 80;
const FILE = "counterfoil-links.json";

export default defineSpecCommand({
  operands: ["FILE...?"],
  flags: {
    write: { help: `Ask nothing, and put the proposals in ${FILE}, to be confirmed there` },
    "dry-run": { help: "Print the proposals, and neither ask nor write" },
    ...CRITERIA_FLAGS,
    ...ROOT_FLAG,
  },
  example: "spec link specs/001-cart/spec.md",
  async run({ flags, operands: files, interruption }) {
    const progress = startProgress();
    progress.listeners.onStep?.("reading the criteria and the tests");
    const options = { files, root: flags.root, tests: patternsOf(flags.tests), signal: interruption() };
    const proposals = await proposeLinks(options).finally(progress.stop);
    const { total, linked, criteria, findings, record } = proposals;
    const json = { ok: true, total, linked, criteria, findings };
    const open = criteria.filter(({ proposed }) => proposed.length > 0);
    const summary = `of ${total} criteria: ${linked} linked to a test, ${open.length} with proposed tests`;
    const outcome = (...lines: string[]) => ({
      exit: EXIT.ok,
      json,
      stdout: [...attentionLines(findings, flags.all), ...lines],
    });

    const isTerminal = process.stdin.isTTY && process.stderr.isTTY && process.stdout.isTTY;
    if (flags["dry-run"] || (!flags.write && (flags.json || !isTerminal))) {
      const shown = flags.all ? open : open.slice(0, CRITERIA_SHOWN);
      return outcome(
        ...shown.flatMap(proposalLines),
        ...(open.length > shown.length ? [`and ${open.length - shown.length} more; --all lists them`] : []),
        summary,
        ...(open.length > 0
          ? ["A proposal proves nothing. Confirm links with counterfoil spec link on a terminal, or with --write"]
          : []),
      );
    }
    if (flags.write) {
      record(
        "proposed",
        open.flatMap(({ proposed }) => proposed),
      );
      const next = `In ${FILE}, change "proposed" to "confirmed" or "rejected"`;
      return outcome(summary, ...(open.length > 0 ? [next] : []));
    }
    return outcome(...(await confirmedLines(proposals, open, options.signal)));
  },
});

async function confirmedLines({ total, linked, record }: LinkProposals, open: OpenCriterion[], signal: AbortSignal) {
  // With nothing to add, this still follows what was renamed.
  record("confirmed", []);
  const confirmed = await askAboutLinks(open, record, signal);
  return [
    `of ${total} criteria: ${linked + confirmed} linked to a test, ${confirmed} of them just now`,
    ...(confirmed > 0 ? [`Commit ${FILE}, and run counterfoil spec prove`] : []),
  ];
}

function proposalLines({ spec, line, id, text, proposed }: OpenCriterion): string[] {
  return [
    `${spec}:${line}  ${id}  ${shortened(text, LONGEST_TEXT)}`,
    ...proposed.map(({ test }) => `  proposed  ${test}`),
  ];
}
