import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { CounterfoilError } from "@counterfoil/core";
import { AGENTS, type Agent } from "@counterfoil/hooks";
import { printLines } from "../../frame/output.js";

type Extra = "github" | "git" | Agent;

/** Asks on the terminal what else to set up. Ctrl-C or Ctrl-D leaves all of it out. */
export async function askForExtras(dir: string, knownAction: string | undefined) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT") && terminal.close());
  async function ask(question: string): Promise<string> {
    terminal.setPrompt(`${question} `);
    terminal.prompt();
    const { done, value } = await lines.next();
    if (done) throw new CounterfoilError("interrupted", "nothing more was set up");
    return value.trim();
  }
  const agrees = async (question: string) => /^y(es)?$/i.test(await ask(`${question} [y/N]`));

  async function askAgents(): Promise<Agent[]> {
    const used = AGENTS.filter((agent) => existsSync(join(dir, `.${agent}`)));
    const hint = used.length > 0 ? ` This project has settings for ${used.join(", ")}.` : "";
    const answer = await ask(`Check each turn of which agents? Any of ${AGENTS.join(", ")}.${hint} [none]`);
    const names = answer
      .toLowerCase()
      .split(/[\s,]+/)
      .filter((name) => !["", "n", "no", "none"].includes(name));
    const unknown = names.find((name) => !AGENTS.some((agent) => agent === name));
    if (unknown === undefined) return AGENTS.filter((agent) => names.includes(agent));
    printLines("stderr", [`"${unknown}" is none of those`]);
    return askAgents();
  }

  try {
    const extras: Extra[] = [];
    let action = knownAction;
    if (await agrees("Check pull requests, with a GitHub workflow?")) {
      extras.push("github");
      action ??=
        (await ask("Where on GitHub is your copy of Counterfoil, as OWNER/REPO@COMMIT? [fill in later]")) || undefined;
    }
    if (await agrees("Check each commit, with a git hook?")) extras.push("git");
    return { extras: [...extras, ...(await askAgents())], action };
  } finally {
    terminal.close();
  }
}
