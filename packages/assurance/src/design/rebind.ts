import { isDeepStrictEqual } from "node:util";
import { decodeText, encodeLike, encodingFault, resolveInside } from "@counterfoil/core/internal";
import type { Criterion } from "@counterfoil/product-spec/internal";
import type { AssuranceSpecDocument, Obligation, Section } from "../document/model.js";
import { parseAssuranceSpec } from "../document/parse.js";
import { reviseAssuranceSpec } from "../document/revise.js";
import { fencedJson } from "../document/serialize.js";
import { AssuranceError } from "../failure.js";
import { readInside } from "../files.js";
import type { OpenSpec } from "../open.js";
import { lineEndingDrift, openSubject } from "../subject.js";
import { DESIGN_FIELDS } from "./adequacy.js";
import { type CriterionChanges, compareCriteria } from "./criterion-changes.js";
import { proposedObligation, riskSource, sourceClaim, subjectPin } from "./propose.js";
import { writeText } from "./write.js";

const ARCHIVE_ID = "custom-superseded-obligations";

export interface Rebinding extends CriterionChanges {
  path: string;
  /** Whether the pins were out of date. */
  changed: boolean;
  written: boolean;
  line_endings_only?: true;
  assurance_revision: number;
  /** The obligations whose earlier form now stands in the section `custom-superseded-obligations`. */
  superseded: string[];
}

/**
 * Pins a spec to its ProductSpec as that is now. Obligations of unchanged criteria keep their design.
 * Those of reworded criteria need design again, and what they held is moved to a custom section, not dropped.
 */
export function rebindAssuranceSpec(
  spec: OpenSpec,
  { dryRun = false }: { dryRun?: boolean | undefined } = {},
): Rebinding {
  const { document } = spec;
  const subject = openSubject(spec);
  const { criteria } = subject.product;
  const changes = compareCriteria(spec, criteria, subject.status === "bound" || subject.lineEndingsOnly);
  const pinned = { ...document.subject.product_spec, ...subjectPin(subject.product, subject.file.digest) };
  const changed = !isDeepStrictEqual(pinned, document.subject.product_spec);
  const { obligations, superseded } = renewObligations(document.obligations, criteria, changes);
  const revision = document.frontmatter.assurance_revision + (changed ? 1 : 0);

  if (changed && !dryRun) {
    const { lifecycle_state: state } = document.frontmatter;
    const { bytes } = readInside(spec.root, spec.path);
    const fault = encodingFault(bytes);
    if (fault)
      throw new AssuranceError("invalid_unicode", `${spec.path}:${fault.line}: ${fault.message}`, { path: spec.path });
    const markdown = reviseAssuranceSpec(decodeText(bytes), document, {
      ...document,
      // An admission was given to other bytes.
      frontmatter: {
        ...document.frontmatter,
        assurance_revision: revision,
        lifecycle_state: state === "admitted" ? "proposed" : state,
      },
      subject: { ...document.subject, product_spec: pinned },
      riskModel: { ...document.riskModel, ...riskSource(subject.product) },
      obligations,
      customSections: archive(document, superseded),
    });
    // Never replace a valid spec with one that would not read back.
    parseAssuranceSpec(markdown);
    writeText(resolveInside(spec.root, spec.path), encodeLike(bytes, markdown));
  }
  return {
    path: spec.path,
    changed,
    written: changed && !dryRun,
    ...lineEndingDrift(subject),
    assurance_revision: revision,
    ...changes,
    superseded: superseded.map(({ id }) => id),
  };
}

function renewObligations(before: Obligation[], criteria: Criterion[], changes: CriterionChanges) {
  const texts = new Map(criteria.map(({ id, text }) => [id, text]));
  const reworded = new Set(changes.reworded.map(({ id }) => id));
  const remaining = before.filter(({ criterion_refs }) => criterion_refs.some((id) => texts.has(id)));
  const remainingIds = new Set(remaining.map(({ id }) => id));
  const superseded = before.filter((old) => !remainingIds.has(old.id) && holdsAuthorsWork(old));

  const obligations = remaining.map((old) => {
    const renewed: Obligation = { ...old, criterion_refs: old.criterion_refs.filter((id) => texts.has(id)) };
    if (old.dependency_refs) renewed.dependency_refs = old.dependency_refs.filter((id) => remainingIds.has(id));
    if (!renewed.criterion_refs.some((id) => reworded.has(id))) return renewed;
    if (holdsAuthorsWork(old)) superseded.push(old);
    for (const field of DESIGN_FIELDS) delete renewed[field];
    const text = renewed.criterion_refs.map((id) => texts.get(id)).join("\n");
    return { ...renewed, ...sourceClaim({ id: renewed.criterion_refs.join(" "), text }) };
  });

  const takenIds = new Set(before.map(({ id }) => id));
  for (const criterion of changes.added) {
    let ordinal = 1;
    while (takenIds.has(proposedObligation(criterion, ordinal).id)) ordinal++;
    obligations.push(proposedObligation(criterion, ordinal));
  }
  return { obligations, superseded };
}

function holdsAuthorsWork(obligation: Obligation): boolean {
  const criterion = { id: obligation.criterion_refs[0] ?? "", text: obligation.source_claim_snapshot };
  return !isDeepStrictEqual(obligation, proposedObligation(criterion));
}

function archive({ customSections, frontmatter }: AssuranceSpecDocument, superseded: Obligation[]): Section[] {
  if (superseded.length === 0) return customSections;
  const note = `These stood in revision ${frontmatter.assurance_revision}, before their criteria changed. Copy back what still holds, then delete them.`;
  const entry = `${note}\n\n${fencedJson("json", superseded)}`;
  const earlier = customSections.find(({ id }) => id === ARCHIVE_ID);
  const section = { id: ARCHIVE_ID, label: ARCHIVE_ID, content: earlier ? `${earlier.content}\n\n${entry}` : entry };
  return earlier ? customSections.map((each) => (each === earlier ? section : each)) : [...customSections, section];
}
