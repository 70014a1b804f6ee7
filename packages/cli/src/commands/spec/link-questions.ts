import { createInterface } from "node:readline";
import type { LinkProposals, OpenCriterion } from "@counterfoil/assurance/internal";
import { shortened } from "@counterfoil/core/internal";
import { printLines } from "../../frame/output.js";

const LONGEST_TEXT = 600;
const PROMPT = "Which of these check it? Numbers, n for none, Enter to skip, q to quit: ";

/** Each answer is saved at once. Returns how many criteria got a link. */
export async function askAboutLinks(
  open: OpenCriterion[],
  record: LinkProposals["record"],
  signal: AbortSignal,
): Promise<number> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: PROMPT, signal });
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT"));

  async function choose(proposed: OpenCriterion["proposed"]): Promise<OpenCriterion["proposed"] | "none" | "quit"> {
    terminal.prompt();
    const { done, value } = await lines.next();
    const answer = done ? "q" : value.trim().toLowerCase();
    if (/^q(uit)?$/.test(answer)) return "quit";
    if (/^n(o|one)?$/.test(answer)) return "none";
    const words: string[] = answer.split(/[\s,]+/).filter(Boolean);
    const chosen = words.flatMap((word) => proposed[Number(word) - 1] ?? []);
    if (chosen.length === words.length) return chosen;
    printLines("stderr", [`"${answer}" is no choice; the numbers go from 1 to ${proposed.length}`]);
    return choose(proposed);
  }

  let confirmed = 0;
  try {
    for (const [at, { spec, line, id, text, proposed }] of open.entries()) {
      printLines("stderr", [
        "",
        `${at + 1} of ${open.length}  ${spec}:${line}  ${id}`,
        `  ${shortened(text, LONGEST_TEXT)}`,
        ...proposed.map(
          ({ test, path, line }, place) => `  ${place + 1}. ${path}:${line}  ${test.replace(`${path}::`, "")}`,
        ),
      ]);
      const chosen = await choose(proposed);
      if (chosen === "quit") break;
      if (chosen === "none") record("rejected", proposed);
      else if (chosen.length > 0) {
        record("confirmed", chosen);
        confirmed++;
      }
    }
  } finally {
    terminal.close();
  }
  return confirmed;
}
