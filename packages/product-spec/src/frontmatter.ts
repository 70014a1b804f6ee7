import { closestName } from "@counterfoil/core/internal";
import { type Fields, readFields, readItems } from "./fields.js";
import type { Faults } from "./model.js";
import type { Line } from "./outline.js";

const REQUIRED = ["spec_format_version", "title", "artifact_type", "author", "created_at", "updated_at"];
const OPTIONAL = ["spec_revision", "linked_github_repo", "applies_to", "custom_sections", "tool_metadata"];
const ARTIFACT_TYPES = ["hypothesis", "prd", "openspec_proposal"];
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export interface Frontmatter {
  title: string;
  author: string;
  revision: number | undefined;
  /** Declared section ids, by label in lower case. */
  customIds: Map<string, string>;
}

export function readFrontmatter(lines: Line[] | undefined, faults: Faults): Frontmatter {
  if (!lines) {
    faults.error("missing_frontmatter", 1, 'a ProductSpec opens with frontmatter between two "---" lines');
    return { title: "", author: "", revision: undefined, customIds: new Map() };
  }
  const fields = readFields(lines, (line, message) => faults.error("invalid_frontmatter", line, message));
  checkKeys(fields, faults);
  checkValues(fields, faults);
  checkAppliesTo(fields, faults);
  return {
    title: fields.text("title"),
    author: fields.text("author"),
    revision: readRevision(fields, faults),
    customIds: readCustomIds(fields, faults),
  };
}

function checkKeys(fields: Fields, faults: Faults): void {
  for (const key of REQUIRED.filter((each) => !fields.has(each))) {
    faults.error("missing_required_frontmatter", fields.lineOf(key), `the frontmatter needs a value for "${key}"`);
  }
  const known = [...REQUIRED, ...OPTIONAL];
  const absent = known.filter((key) => !fields.entries.has(key));
  for (const [key, { line }] of fields.entries) {
    const near = known.includes(key) ? undefined : closestName(key, absent);
    if (near) faults.warn("unknown_key", line, `the key "${key}" is not read; did you mean "${near}"?`);
  }
}

function checkValues(fields: Fields, faults: Faults): void {
  if (fields.has("spec_format_version") && fields.word("spec_format_version") !== "0.1") {
    faults.error("unsupported_version", fields.lineOf("spec_format_version"), 'spec_format_version must be "0.1"');
  }
  if (fields.has("artifact_type") && !ARTIFACT_TYPES.includes(fields.word("artifact_type"))) {
    const message = `artifact_type must be one of ${ARTIFACT_TYPES.join(", ")}`;
    faults.error("unsupported_artifact_type", fields.lineOf("artifact_type"), message);
  }
  for (const key of ["created_at", "updated_at"]) {
    if (!fields.has(key) || DATE_TIME.test(fields.word(key))) continue;
    faults.warn(
      "invalid_datetime",
      fields.lineOf(key),
      `write ${key} with a time and zone, as in 2026-01-31T09:00:00Z`,
    );
  }
}

function readRevision(fields: Fields, faults: Faults): number | undefined {
  if (!fields.entries.has("spec_revision")) return undefined;
  if (/^[1-9]\d{0,14}$/.test(fields.word("spec_revision"))) return Number(fields.word("spec_revision"));
  faults.error("invalid_spec_revision", fields.lineOf("spec_revision"), "spec_revision must be a whole number from 1");
  return undefined;
}

function checkAppliesTo(fields: Fields, faults: Faults): void {
  const fault = (line: number, message: string) => faults.error("invalid_applies_to", line, message);
  for (const item of readItems(fields.entries.get("applies_to")?.nested ?? [], fault)) {
    if (item.has("path") === item.has("component")) fault(item.line, 'give this entry either "path" or "component"');
  }
}

function readCustomIds(fields: Fields, faults: Faults): Map<string, string> {
  const fault = (line: number, message: string) => faults.error("invalid_custom_section_id", line, message);
  const items = readItems(fields.entries.get("custom_sections")?.nested ?? [], fault);
  for (const item of items.filter((each) => !/^custom(-[a-z0-9]+){1,100}$/.test(each.word("id")))) {
    fault(item.lineOf("id"), 'a custom section needs an id such as "custom-research-notes"');
  }
  return new Map(items.map((item) => [item.text("label").toLowerCase(), item.word("id")]));
}
