import { type Finding, isJsonObject, parseJson } from "@counterfoil/core/internal";
import {
  type AssuranceReviewAnnotation,
  assuranceReviewAnnotationSchema,
  checkShape,
} from "@counterfoil/receipts/internal";
import { parseAssuranceSpec } from "./document/parse.js";
import { repeatsIn } from "./document/references.js";
import { sortedJson } from "./document/serialize.js";
import { invalidDocument } from "./failure.js";
import { digestOf } from "./files.js";

type Target = AssuranceReviewAnnotation["targets"][number];

export interface ReviewValidation {
  valid: boolean;
  annotation?: AssuranceReviewAnnotation;
  errors: Finding[];
  warnings: Finding[];
}

const fault = (code: string, pointer: string, message: string): Finding => ({
  code,
  severity: "error",
  message,
  pointer,
});
const malformed = (finding: Finding): Finding => ({ ...finding, code: "invalid_review_annotation" });

/** Checks the JSON text of a review on its own. Whether it fits a spec is `bindAssuranceReviewAnnotation`'s question. */
export function validateAssuranceReviewAnnotation(source: string | Uint8Array): ReviewValidation {
  const parsed = parseJson(source);
  if (!parsed.ok) return { valid: false, errors: parsed.findings.map(malformed), warnings: [] };
  const { value, locate } = parsed;
  const located = (findings: Finding[]) => findings.map((each) => ({ ...each, ...locate(each.pointer ?? "") }));
  if (isJsonObject(value) && value.review_annotation_format_version !== "0.1") {
    const key = "review_annotation_format_version";
    const errors = located([fault("unsupported_review_annotation_version", `/${key}`, `${key} must be "0.1"`)]);
    return { valid: false, errors, warnings: [] };
  }

  const checked = checkShape(assuranceReviewAnnotationSchema, value);
  const findings = checked.ok ? [] : located(checked.findings);
  const unknownKeys = findings.filter(({ code }) => code === "unknown_key");
  const warnings = unknownKeys.map((each): Finding => ({ ...each, severity: "warning" }));
  const shapeErrors = findings.filter(({ code }) => code !== "unknown_key").map(malformed);
  if (shapeErrors.length > 0) return { valid: false, errors: shapeErrors, warnings };

  const annotation = value as AssuranceReviewAnnotation;
  const errors = located(targetFaults(annotation.targets));
  return errors.length > 0 ? { valid: false, errors, warnings } : { valid: true, annotation, errors, warnings };
}

function targetFaults(targets: Target[]): Finding[] {
  if (targets.length === 0) return [fault("empty_review_targets", "/targets", "the review grades nothing")];
  const repeats = new Set(repeatsIn(targets.map(nameOf)));
  return targets.flatMap((target, index) => {
    const [at, name] = [`/targets/${index}`, nameOf(target)];
    const axes = target.axes.map(({ axis_key }) => axis_key);
    return [
      ...(repeats.has(index) ? [fault("duplicate_review_target", at, `${name} is listed twice`)] : []),
      ...(axes.length === 0 ? [fault("empty_review_axes", `${at}/axes`, `${name} has no grade`)] : []),
      ...repeatsIn(axes).map((axis) =>
        fault("duplicate_review_axis", `${at}/axes/${axis}`, `${name} is graded twice on ${axes[axis]}`),
      ),
    ];
  });
}

const nameOf = ({ target_type, target_id }: Target) => `${target_type} ${target_id}`;

export function parseAssuranceReviewAnnotation(source: string | Uint8Array): AssuranceReviewAnnotation {
  const { annotation, errors } = validateAssuranceReviewAnnotation(source);
  if (!annotation) throw invalidDocument("review annotation", errors);
  return annotation;
}

export function serializeAssuranceReviewAnnotation(annotation: AssuranceReviewAnnotation): string {
  return sortedJson(annotation);
}

/** Whether a review is of exactly this spec. Throws if the spec is invalid. A bound review grants no authority. */
export function bindAssuranceReviewAnnotation(
  annotation: AssuranceReviewAnnotation,
  specSource: string | Uint8Array,
): { bound: boolean; errors: Finding[] } {
  const { frontmatter, sections, customSections, obligations, gates } = parseAssuranceSpec(specSource);
  const actual = {
    id: frontmatter.assurance_spec_id,
    revision: frontmatter.assurance_revision,
    digest: digestOf(specSource),
  };
  const mismatches = (["id", "revision", "digest"] as const).flatMap((part) => {
    const key = `assurance_spec_${part}` as const;
    const message = `the review is of ${part} ${annotation[key]}, but the spec has ${actual[part]}`;
    return annotation[key] === actual[part] ? [] : fault(`review_subject_${part}_mismatch`, `/${key}`, message);
  });

  const idsOf = (parts: { id: string }[]) => new Set(parts.map(({ id }) => id));
  const known = {
    document: idsOf([actual]),
    section: idsOf([...sections, ...customSections]),
    obligation: idsOf(obligations),
    gate: idsOf(gates),
  };
  const dangling = annotation.targets.flatMap((target, index) =>
    known[target.target_type].has(target.target_id)
      ? []
      : fault("dangling_review_target", `/targets/${index}/target_id`, `the spec has no ${nameOf(target)}`),
  );
  const errors = [...mismatches, ...dangling];
  return { bound: errors.length === 0, errors };
}
