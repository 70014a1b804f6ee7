import { globSync } from "tinyglobby";
import { validateAssuranceSpec } from "./document/parse.js";
import { attempt, isFailure } from "./failure.js";
import type { RootOption } from "./files.js";
import { readSpecFile, SPEC_SUFFIX } from "./open.js";

const SKIPPED = ["**/.git", "**/node_modules", "**/dist"];

/** The paths of the AssuranceSpecs under a folder, sorted. Links are not followed. */
export function findAssuranceSpecs(root: string): string[] {
  return globSync(`**/*${SPEC_SUFFIX}`, { cwd: root, dot: true, ignore: SKIPPED, followSymbolicLinks: false }).sort();
}

export function listAssuranceSpecs({ root = "." }: RootOption = {}) {
  return findAssuranceSpecs(root).map((path) => {
    const result = attempt(() => validateAssuranceSpec(readSpecFile(root, path).bytes));
    if (isFailure(result)) return { path, valid: false, error_count: 1, warning_count: 0 };
    const { valid, document, errors, warnings } = result;
    const identity = document && {
      assurance_spec_id: document.frontmatter.assurance_spec_id,
      assurance_revision: document.frontmatter.assurance_revision,
      lifecycle_state: document.frontmatter.lifecycle_state,
      subject_path: document.subject.product_spec.path,
    };
    return { path, valid, ...identity, error_count: errors.length, warning_count: warnings.length };
  });
}
