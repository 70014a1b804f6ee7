import { NO_ENVIRONMENTS, obligationGap, sectionGaps } from "../design/adequacy.js";
import type { Obligation } from "../document/model.js";
import type { OpenSpec } from "../open.js";
import { bindingFault, findSubject } from "../subject.js";
import { groupByCitation } from "./obligations.js";

export interface Gap {
  code: string;
  message: string;
  obligation_id?: string;
  environment_ref?: string;
  missing_fields?: string[];
}

export function getEnvironments({ document: { environments, obligations } }: OpenSpec) {
  const ids = environments.profiles.map(({ id }) => id).sort();
  const users = groupByCitation(ids, obligations, ({ environment_refs = [] }) => environment_refs);
  const referenced = [...users].map(([id, cited]) => ({
    id,
    // A spec that cites an undeclared environment is invalid.
    declared_in_environments_section: true,
    referenced_by_obligations: cited.map((obligation) => obligation.id),
    gaps: [
      {
        code: "environment_profile_missing",
        message: `${id} is only a name: no profile of it is read`,
        environment_ref: id,
      },
    ],
  }));
  const gaps: Gap[] = ids.length === 0 ? [NO_ENVIRONMENTS] : referenced.flatMap((each) => each.gaps);
  return {
    profile_support: "not_implemented",
    referenced_environments: referenced,
    gaps,
    message: "Environments are compared by name. Nothing checks what stands behind one.",
  };
}

/** Everything that the design still lacks, each with a code. */
export function getTypedGaps(spec: OpenSpec) {
  const binding = bindingFault(spec, findSubject(spec));
  const sections = sectionGaps(spec.document).map(({ code, message }) => ({ code, message }));
  const isRisk = ({ code }: Gap) => code === "risk_model_needs_design";
  const gaps: Gap[] = [
    ...(binding ? [binding] : []),
    ...spec.document.obligations.flatMap(obligationGaps),
    ...sections.filter(isRisk),
    ...getEnvironments(spec).gaps,
    ...sections.filter((gap) => !isRisk(gap) && gap.code !== NO_ENVIRONMENTS.code),
  ];
  return { gaps, count: gaps.length, message: "These are gaps in the design. Closing them observes nothing." };
}

function obligationGaps(obligation: Obligation): Gap[] {
  const { id } = obligation;
  const undesigned = obligationGap(obligation);
  const absent = (["oracle", "falsifier"] as const).filter((field) => !obligation[field]);
  return [
    ...(undesigned ? [undesigned] : []),
    ...absent.map((field) => ({ code: `missing_${field}`, message: `${id} has no ${field}`, obligation_id: id })),
  ];
}
