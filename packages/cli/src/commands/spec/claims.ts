import { type AgentRunIngest, ingestAgentRun } from "@counterfoil/agent-run";
import { isFailure } from "@counterfoil/assurance/internal";
import { CounterfoilError } from "@counterfoil/core";

/** For `report --claims`, which cannot show a run that is refused. */
export function ingestClaims(paths: string[], root: string | undefined): AgentRunIngest[] {
  return paths.map((path) => {
    const run = ingestAgentRun(path, { root });
    if (isFailure(run))
      throw new CounterfoilError(run.code, `${run.message}; "counterfoil agent-run ingest ${path}" shows more`);
    return run;
  });
}
