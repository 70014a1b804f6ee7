import { type Outline, type OutlineSection, readOutline } from "@counterfoil/product-spec/internal";
import { invalidDocument } from "../failure.js";
import { readBlocks } from "./blocks.js";
import { readFrontmatter } from "./frontmatter.js";
import { type AssuranceSpecDocument, type Diagnostic, Diagnostics } from "./model.js";
import { checkReferences } from "./references.js";
import { sortSections, textOf, warnIfThin } from "./sections.js";

export interface AssuranceSpecValidation {
  valid: boolean;
  /** Present when it is valid. */
  document?: AssuranceSpecDocument;
  errors: Diagnostic[];
  warnings: Diagnostic[];
}

/** Lists every structural fault, with its line. Whether the design is adequate is another question. */
export function validateAssuranceSpec(source: string | Uint8Array): AssuranceSpecValidation {
  try {
    return readDocument(readOutline(source));
  } catch (error) {
    // The engine gives up on an id of millions of parts.
    if (!(error instanceof RangeError)) throw error;
    const message = "an id or heading is too long to read";
    return {
      valid: false,
      errors: [{ code: "invalid_assurance_spec", message, severity: "error", line: 1 }],
      warnings: [],
    };
  }
}

function readDocument(outline: Outline): AssuranceSpecValidation {
  const found = new Diagnostics();
  const head = outline.frontmatter && readFrontmatter(outline.frontmatter, found);
  if (!head) {
    found.error("missing_frontmatter", 'an AssuranceSpec opens with frontmatter between two "---" lines', { line: 1 });
    // An empty file, or one of another kind, is not also told of each section that it lacks.
    if (outline.sections.length === 0) return { valid: false, errors: found.errors, warnings: [] };
  }
  const { mandatory, custom } = sortSections(outline.sections, found);
  const blocks = readBlocks(mandatory, found);

  // The format's own warnings come first, and only for a document whose format is sound.
  const thin = new Diagnostics();
  if (found.errors.length === 0) for (const section of mandatory) warnIfThin(section, thin);
  checkReferences(blocks, found);
  const { errors } = found;
  const warnings = [...thin.warnings, ...found.warnings];
  if (errors.length > 0) return { valid: false, errors, warnings };

  const section = (id: string, { label, body }: OutlineSection) => ({ id, label, content: textOf(body) });
  const preamble = textOf(outline.preamble.body);
  const document = {
    ...head,
    ...(preamble && { preamble }),
    sections: mandatory.map((each) => section(each.rule.id, each)),
    customSections: custom.map((each) => section(each.label, each)),
    ...blocks.data,
  };
  // With no error, every part is present and has passed the schema.
  return { valid: true, document: document as unknown as AssuranceSpecDocument, errors, warnings };
}

/** Throws an `AssuranceError` with the first fault's code and, in `errors`, all of them. */
export function parseAssuranceSpec(source: string | Uint8Array): AssuranceSpecDocument {
  const { document, errors } = validateAssuranceSpec(source);
  if (!document) throw invalidDocument("AssuranceSpec", errors);
  return document;
}
