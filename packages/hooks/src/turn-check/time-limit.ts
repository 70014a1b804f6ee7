import { join } from "node:path";
import { type Agent, PROTOCOLS } from "../agents.js";
import { Settings } from "../settings.js";

/** For ending the tests' processes, removing the workspaces and writing the receipt. */
const MOST_RESERVED_SECONDS = 45;

/** The seconds that the agent gives our stop hook, and how many of them a check may take. */
export function timeLimit(agent: Agent, project: string): { limit: number; usable: number } {
  const limit = installedLimit(agent, project);
  return { limit, usable: limit - Math.min(MOST_RESERVED_SECONDS, Math.max(limit / 4, Math.min(5, limit / 2))) };
}

function installedLimit(agent: Agent, project: string): number {
  const { settingsFile, events, time } = PROTOCOLS[agent];
  try {
    const stop = new Settings(join(project, settingsFile))
      .installed(agent)
      .find(({ event }) => events[event] === "stop");
    if (stop) return stop.timeout === undefined ? time.default : stop.timeout * time.unit;
  } catch {
    // The agent may have spoiled the file, which it read long before.
  }
  // Hooks that the user set up elsewhere may have no more than the default.
  return time.default;
}
