import { closestName } from "@counterfoil/core/internal";
import type { Faults, ProductSpecSection } from "./model.js";
import type { OutlineSection } from "./outline.js";

/** Product Summary is left out: only one dialect asks for it, and only in its later releases. */
const MANDATORY = new Map([
  ["problem", "Problem"],
  ["hypothesis", "Hypothesis"],
  ["scope", "Scope"],
  ["acceptance_criteria", "Acceptance Criteria"],
  ["success_metrics", "Success Metrics"],
]);

const KNOWN_IDS = new Set([
  ...MANDATORY.keys(),
  ...["product_summary", "user_experience", "customer_truth", "solution_alternatives", "solution"],
  ...["strategic_positioning", "adoption", "pricing", "risks", "ai", "open_questions", "rollout", "related_artifacts"],
]);

export function identifySection(section: OutlineSection, customIds: Map<string, string>): ProductSpecSection {
  const { label, line, body } = section;
  const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const snake = words.join("_").replace(/^ai_details$/, "ai");
  const id = customIds.get(label.toLowerCase()) ?? (KNOWN_IDS.has(snake) ? snake : `custom-${words.join("-")}`);
  const lines = body.map(({ text }) => text.trimEnd());
  return { id, label, line, content: lines.join("\n").trim() };
}

export function checkSections(sections: ProductSpecSection[], faults: Faults): void {
  const firsts = new Map<string, ProductSpecSection>();
  for (const section of sections) {
    const first = firsts.get(section.id);
    if (!first) firsts.set(section.id, section);
    else {
      const report = KNOWN_IDS.has(section.id) ? "error" : "warn";
      faults[report](
        "duplicate_section",
        section.line,
        `this section already stands on line ${first.line}; merge the two`,
      );
    }
  }

  const others = sections.filter(({ id }) => !KNOWN_IDS.has(id));
  let previous: ProductSpecSection | undefined;
  for (const [id, label] of MANDATORY) {
    const section = firsts.get(id);
    if (!section) {
      const slip = others.find((other) => closestName(other.label, [label]));
      const fix = slip ? `; did you mean it by "## ${slip.label}"?` : "";
      faults.error("missing_required_section", slip?.line ?? previous?.line ?? 1, `"## ${label}" is missing${fix}`);
    } else if (previous && section.line < previous.line) {
      faults.error("invalid_section_order", section.line, `move "## ${label}" below "## ${previous.label}"`);
    }
    previous = section ?? previous;
  }
}
