import { stripVTControlCharacters } from "node:util";
import { type Replayed, replayFinding } from "@counterfoil/check";
import { printable } from "@counterfoil/core/internal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { DIR_FLAG, RECEIPT_FLAGS } from "../shared-flags.js";
import { withProgress } from "./trial-progress.js";

const OUTPUT_LINES = 60;
const OUTCOMES = { passed: "passes", failed: "fails", not_run: "could not be run" };

export default defineCommand({
  operands: ["ID"],
  flags: { ...DIR_FLAG, out: RECEIPT_FLAGS.out, ...SANDBOX_FLAGS },
  wraps: "optional",
  example: "replay 3fa91c2",
  run({ flags, operands: [id], command, interruption }) {
    const options = { id, command, dir: flags.dir, out: flags.out, ...sandboxOptions(flags), signal: interruption() };
    return withProgress(async ({ onStep }) => {
      const replayed = await replayFinding({ ...options, onStep });
      // Tabs stay, so that git can apply the patch.
      const document = linesOf(replayed).map((line) => `${line.replace(/[^\t]+/g, printable)}\n`);
      return { exit: EXIT.ok, json: { ok: true, ...replayed }, document: document.join("") };
    });
  },
});

function linesOf({ id, summary, patch, runs }: Replayed): string[] {
  const code = patch === null ? "on the changed code" : "with this bug";
  return [
    `${id}: ${summary}`,
    ...(patch === null ? [] : ["", ...patch.replace(/\n$/, "").split(/\r?\n/)]),
    ...runs.flatMap(({ tests, ran, outcome, output }) => {
      const lines = stripVTControlCharacters(output).trim().split(/\r?\n/);
      const cut =
        lines.length > OUTPUT_LINES
          ? [`(${lines.length - OUTPUT_LINES} earlier lines are left out; --json has them)`]
          : [];
      return [
        "",
        `The ${tests} ${ran === null ? "suite" : `form of ${ran}`} ${OUTCOMES[outcome]} ${code}:`,
        ...[...cut, ...lines.slice(-OUTPUT_LINES)].map((line) => `  | ${line}`.trimEnd()),
      ];
    }),
  ];
}
