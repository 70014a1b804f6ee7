import { closestName } from "@counterfoil/core/internal";
import { type Fields, readFields, readItems } from "./fields.js";
import { CRITERION_ID, type Criterion, type Faults } from "./model.js";
import type { OutlineSection } from "./outline.js";

interface BlockRule {
  code: string;
  required: string[];
  optional: string[];
  /** What else is wrong with an item that has its required keys. */
  fault(item: Fields): string | undefined;
}

const CRITERIA_BLOCK = "productspec-acceptance-criteria";

const CRITERIA: BlockRule = {
  code: "invalid_acceptance_criterion",
  required: ["id", "criterion"],
  optional: [],
  fault: (item) => (CRITERION_ID.test(item.word("id")) ? undefined : 'write the id in capitals, as in "id: AC-1"'),
};

const EVALS: BlockRule = {
  code: "invalid_ai_eval",
  required: ["id", "type", "evaluator", "pass_threshold"],
  optional: ["cases", "input_set", "checks"],
  fault(item) {
    const threshold = Number(item.word("pass_threshold"));
    if (!(threshold > 0 && threshold <= 1)) return "pass_threshold must be above 0 and at most 1";
    return item.has("cases") || item.has("input_set") ? undefined : 'an eval needs "cases" or "input_set"';
  },
};

const METRICS: BlockRule = {
  code: "invalid_success_metric",
  required: ["id", "metric", "target", "window"],
  optional: ["target_status", "target_owner", "segment", "source"],
  fault(item) {
    const id = item.word("id");
    if (!CRITERION_ID.test(id) && !/^[a-z0-9][a-z0-9_]*$/.test(id)) return "write the id as SM-1, or in snake_case";
    const lacksOwner = item.word("target_status") === "provisional" && !item.has("target_owner");
    return lacksOwner ? 'a provisional target needs "target_owner"' : undefined;
  },
};

const artifactRule = (itemIds: Set<string>): BlockRule => ({
  code: "invalid_related_artifact",
  required: ["type"],
  optional: ["url", "title", "section_id", "item_id", "product_spec_path", "product_spec_revision", "relation"],
  fault(item) {
    const link = item.word("type") === "product_spec" ? "product_spec_path" : "url";
    if (!item.has(link)) return `this artifact needs "${link}"`;
    const cited = item.word("item_id");
    const isKnown = cited === "" || itemIds.has(cited) || /^(AC|EVAL|SM)-[1-9]\d*$/.test(cited);
    return isKnown ? undefined : `item_id "${cited}" names no criterion, eval or metric`;
  },
});

export interface Blocks {
  criteria: Criterion[];
  itemIds: string[];
}

/** Reads the `productspec-…` blocks. `proseIds` are the ids that the prose already gives. */
export function readBlocks(sections: OutlineSection[], proseIds: string[], faults: Faults): Blocks {
  const fences = sections.flatMap((section) => section.fences);
  const named = (name: string) => fences.filter((fence) => fence.name === `productspec-${name}`);
  const itemsOf = (name: string, rule: BlockRule) =>
    named(name)
      .flatMap(({ body }) => readItems(body, (line, message) => faults.error(rule.code, line, message)))
      .filter((item) => checkItem(item, rule, faults));

  for (const { name, line } of fences.filter((fence) => fence.name !== CRITERIA_BLOCK)) {
    if (!closestName(name.toLowerCase(), [CRITERIA_BLOCK]) || !/accept|criteri/i.test(name)) continue;
    faults.warn("criterion_not_read", line, `the block "${name}" is not read; did you mean "${CRITERIA_BLOCK}"?`);
  }
  for (const { body } of named("scope")) {
    readFields(body, (line, message) => faults.warn("invalid_structured_scope", line, message));
  }
  const criteria = itemsOf("acceptance-criteria", CRITERIA);
  const firstLines = new Map<string, number>();
  for (const item of [...criteria, ...itemsOf("ai-evals", EVALS), ...itemsOf("success-metrics", METRICS)]) {
    const id = item.word("id");
    const first = firstLines.get(id);
    if (first === undefined) firstLines.set(id, item.line);
    else faults.error("duplicate_item_id", item.line, `${id} is already used on line ${first}; give this one a new id`);
  }
  const itemIds = new Set([...proseIds, ...firstLines.keys()]);
  itemsOf("related-artifacts", artifactRule(itemIds));
  return {
    criteria: criteria.map((item) => ({ id: item.word("id"), text: item.text("criterion"), line: item.line })),
    itemIds: [...itemIds],
  };
}

function checkItem(item: Fields, rule: BlockRule, faults: Faults): boolean {
  const known = [...rule.required, ...rule.optional];
  for (const [key, { line }] of item.entries) {
    if (known.includes(key)) continue;
    const near = closestName(key, known);
    faults.warn("unknown_key", line, `the key "${key}" is not read${near ? `; did you mean "${near}"?` : ""}`);
  }
  const missing = rule.required.filter((key) => !item.has(key)).map((key) => `"${key}: …"`);
  const fault = missing.length > 0 ? `add ${missing.join(" and ")} to this item` : rule.fault(item);
  if (fault) faults.error(rule.code, item.line, fault);
  return fault === undefined;
}
