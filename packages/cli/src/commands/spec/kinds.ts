import type { TextKind } from "../record/text-kind.js";

const FORMATS = [
  ["assurance-spec.v1", ".assurance-spec.md"],
  ["product-spec.v1", ".product-spec.md"],
  ["assurance-review.v1", ".assurance-review.json"],
  ["agent-run.v1", ".agent-run.json"],
] as const;

/** Every `validate` loads this file, so the readers stay behind `import()`. */
export const SPEC_KINDS: TextKind[] = FORMATS.map(([name, suffix]) => ({
  name,
  claims: (path) => path.endsWith(suffix),
  validate: async (path) => (await import("./formats.js")).validateFormat(name, path),
}));
