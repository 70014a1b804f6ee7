import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS, type Agent } from "@counterfoil/hooks/internal";
import { printLines } from "../../frame/output.js";
import { isYes, withQuestions } from "../../frame/questions.js";

type Extra = "github" | "git" | Agent;

/** Asks on the terminal what else to set up. Ctrl-C or Ctrl-D leaves all of it out. */
export function askForExtras(dir: string, knownAction: string | undefined) {
  return withQuestions("nothing more was set up", (ask) => askAll(ask, dir, knownAction));
}

async function askAll(ask: (question: string) => Promise<string>, dir: string, knownAction: string | undefined) {
  const agrees = async (question: string) => isYes(await ask(`${question} [y/N]`));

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

  const extras: Extra[] = [];
  let action = knownAction;
  if (await agrees("Check pull requests, with a GitHub workflow?")) {
    extras.push("github");
    action ??=
      (await ask("Where on GitHub is your copy of Counterfoil, as OWNER/REPO@COMMIT? [fill in later]")) || undefined;
  }
  if (await agrees("Check each commit, with a git hook?")) extras.push("git");
  return { extras: [...extras, ...(await askAgents())], action };
}
