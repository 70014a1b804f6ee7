import { designStatus } from "../design/adequacy.js";
import type { Obligation } from "../document/model.js";
import { AssuranceError } from "../failure.js";
import type { OpenSpec } from "../open.js";
import { getObligation, notFound } from "../reports/obligations.js";
import type { ReadyObligation } from "./obligations.js";

export interface Selection {
  /** Ids of the obligations to run. Default: every ready one. */
  obligations?: readonly string[] | undefined;
  /** The environments that this machine stands for. Default: the first that each obligation lists. */
  environments?: readonly string[] | undefined;
}

const isReady = (obligation: Obligation): obligation is ReadyObligation => designStatus(obligation) === "ready";

/** What to run, and for which environments. Throws if that is nothing, since an empty run would show nothing. */
export function planObservations(spec: OpenSpec, { obligations: ids, environments }: Selection) {
  const { document, path } = spec;
  const profiles = document.environments.profiles.map(({ id }) => id);
  const stranger = environments?.find((id) => !profiles.includes(id));
  if (stranger !== undefined) throw notFound("environment", stranger, profiles, path);
  for (const id of ids ?? []) {
    const lacking = getObligation(spec, id).unresolved_fields;
    if (lacking.length > 0)
      throw new AssuranceError("obligation_needs_design", `${id} still needs ${lacking.join(", ")}`, { path });
  }

  const plan = document.obligations
    .filter(isReady)
    .filter(({ id }) => ids?.includes(id) ?? true)
    .map((obligation) => ({
      obligation,
      environments: obligation.environment_refs.filter((id, index) => environments?.includes(id) ?? index === 0),
    }))
    .filter((step) => step.environments.length > 0);
  if (plan.length > 0) return plan;
  const message = `${path} has no ready obligation${environments ? " for that environment" : ""}; "counterfoil spec coverage" lists what each lacks`;
  throw new AssuranceError("no_ready_obligations", message, { path });
}
