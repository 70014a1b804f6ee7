import { delimiter } from "node:path";
import { commandLine, realLocation } from "@counterfoil/core/internal";
import { findProgram } from "@counterfoil/exec/internal";

/** npx and npm scripts put folders on PATH that an agent will not have. */
export const lastingPath = () =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter((each) => each && !each.endsWith("node_modules/.bin"))
    .join(delimiter);

export const onLastingPath = (program: string) => findProgram(program, { PATH: lastingPath() });

/** A command line that starts this very copy, whose script is `self`. */
export function ownCommand(self: string | undefined, ...args: string[]): string {
  const onPath = onLastingPath("counterfoil");
  const isOnPath = !self || (onPath !== undefined && realLocation(onPath) === realLocation(self));
  return commandLine([...(isOnPath ? ["counterfoil"] : ["node", self]), ...args]);
}
