import { readBlocks } from "./blocks.js";
import { chooseCriteria, warnOfUnread } from "./criteria.js";
import { readFrontmatter } from "./frontmatter.js";
import { Faults, type ProductSpecReading } from "./model.js";
import { type OutlineSection, readOutline } from "./outline.js";
import { readProseCriteria } from "./prose-criteria.js";
import { checkSections, identifySection } from "./sections.js";

const NO_CRITERIA =
  'there are no acceptance criteria; list them as "- **AC-1:** …", or in a productspec-acceptance-criteria block';

/** Reads a ProductSpec of either dialect. It never throws: every fault is listed, with its line. */
export function readProductSpec(source: string | Uint8Array): ProductSpecReading {
  const outline = readOutline(source);
  const format = new Faults();
  const { customIds, ...frontmatter } = readFrontmatter(outline.frontmatter, format);
  const sections = outline.sections.map((section) => identifySection(section, customIds));
  // An empty file, or one of another kind, is not also told of each section that it lacks.
  if (outline.frontmatter || sections.length > 0) checkSections(sections, format);
  for (const section of outline.sections) checkBlocksClosed(section, format);

  const criteriaSection = outline.sections[sections.findIndex(({ id }) => id === "acceptance_criteria")];
  const prose = readProseCriteria(criteriaSection ?? { label: "", line: 0, body: [], fences: [] });
  const proseIds = prose.identified.map(({ id }) => id);
  const blocks = readBlocks(outline.sections, proseIds, format);

  const execution = new Faults();
  const isValid = format.errors.length === 0;
  if (isValid && frontmatter.revision === undefined) {
    execution.error(
      "missing_spec_revision",
      1,
      'add "spec_revision: 1" to the frontmatter, and raise it with each change',
    );
  }
  const criteria = chooseCriteria(prose, blocks.criteria, execution);
  warnOfUnread(prose, blocks.itemIds, execution);
  if (isValid && criteria.length + prose.unidentified.length === 0) {
    execution.error("missing_acceptance_criteria", criteriaSection?.line ?? 1, NO_CRITERIA);
  }
  return {
    valid: isValid,
    executable: isValid && execution.errors.length === 0,
    spec: { ...frontmatter, sections, criteria, itemIds: blocks.itemIds },
    errors: format.errors,
    executionErrors: execution.errors,
    warnings: [...format.warnings, ...execution.warnings],
  };
}

/** An unclosed block would otherwise be read as prose, and its items lost. */
function checkBlocksClosed({ body, fences }: OutlineSection, faults: Faults): void {
  const fenceEnds = new Map(fences.map(({ line, endLine }) => [line, endLine]));
  let fencedUntil = 0;
  for (const { text, number } of body) {
    fencedUntil = fenceEnds.get(number) ?? fencedUntil;
    if (number > fencedUntil && /^\s*(```|~~~)[`~]*\s*productspec-[^`]*$/.test(text)) {
      faults.error("unclosed_block", number, "this block is never closed; end it with the fence that opens it");
    }
  }
}
