// A proof in the terms of an observation receipt. What those cannot hold goes in `extensions.specs`.
import { applying, type Finding, groupBy } from "@counterfoil/core/internal";
import { isPending } from "@counterfoil/criteria/internal";
import { digestOf } from "../files.js";
import type { Account } from "../observe/bench.js";
import type { Conclusion } from "../observe/conclude.js";
import { evidenceOf, OUTSIDE_DIGEST } from "../observe/verdict.js";
import type { ProvedCriterion } from "./model.js";
import type { PinnedSpec } from "./specs.js";

export const ENVIRONMENT = "local";

export interface Entry {
  criterion: ProvedCriterion;
  /** Absent if it has no test. */
  conclusion?: Conclusion;
  idle: string[];
}

export function accountOf(specs: PinnedSpec[], entries: Entry[], findings: Finding[], detail: string): Account {
  const [only] = specs.length === 1 ? specs : [];
  const document_digest = only?.digest ?? digestOf(specs.map(({ digest, path }) => `${digest} ${path}\n`).join(""));
  const subject = { path: only?.path ?? ".", revision: 1, document_digest };
  const { limitations, extensions, ...evidence } = evidenceOf(entries.flatMap(({ conclusion }) => conclusion ?? []));
  const untested = entries.length - evidence.observations.length;
  const bySpec = groupBy(entries, ({ criterion }) => criterion.spec);
  const privates = new Set(specs.filter(({ isPrivate }) => isPrivate).map(({ path }) => path));
  const textOf = ({ spec, text }: ProvedCriterion) => (privates.has(spec) ? "[REDACTED]" : text);
  return {
    detail,
    assurance_spec: { ...subject, id: "spec-prove" },
    subject,
    criteria: entries.map(({ criterion, conclusion }, at) => ({
      id: `C-${at + 1}`,
      text: textOf(criterion),
      obligations: conclusion ? [{ id: conclusion.observation.obligation_id, environment_refs: [ENVIRONMENT] }] : [],
    })),
    ...evidence,
    findings: findings.map(({ code, severity, path, line, message }) => ({
      code,
      severity,
      ...(path && { path }),
      message: line ? `line ${line}: ${message}` : message,
    })),
    limitations: [
      ...applying([
        [
          untested > 0,
          "criteria_untested",
          `${untested} criteria have no test linked to them, so nothing is known of them`,
        ],
        [
          true,
          "oracle_meaning_unreviewed",
          "a criterion's tests caught one mutant; whether they check all that the criterion says is for a reviewer",
        ],
      ]),
      ...limitations,
      OUTSIDE_DIGEST,
    ],
    extensions: {
      ...extensions,
      specs: specs.map(({ path, format, digest }) => ({
        path,
        format,
        document_digest: digest,
        ...(isPending(path) && { pending: true }),
        criteria: (bySpec.get(path) ?? []).map(({ criterion, conclusion }) => {
          const { id, line, ticked, tests, proposed } = criterion;
          return {
            ...{ id, text: textOf(criterion), line, tests },
            ...(ticked !== undefined && { ticked }),
            ...(proposed && { proposed }),
            ...(conclusion && { obligation_id: conclusion.observation.obligation_id }),
          };
        }),
      })),
    },
  };
}
