import type { TurnTester } from "@counterfoil/run/internal";
import type { Agent } from "../agents.js";

/** Most events run no test, so the code that does is loaded at its first use. */
export function turnTester(agent: Agent, project: string): TurnTester {
  const startedAt = Date.now();
  const load = () => import("./tester.js");
  return {
    begin: async (folder, since) => (await load()).beginTests(folder, since),
    judge: async (folder, tests, turn) =>
      (await load()).judgeTests(folder, tests, { ...turn, agent, project, startedAt }),
  };
}
