import { type Finding, isJsonObject, parseJson } from "@counterfoil/core/internal";
import { type AgentRun, agentRunSchema, checkShape } from "@counterfoil/receipts/internal";

export interface AgentRunValidation {
  valid: boolean;
  run?: AgentRun;
  /** Here `path` is a place within the document, such as `checked_items.0.status`. */
  errors: Finding[];
}

/** The format's code for a fault at each place. It reports faults in this order, and items one by one. */
const CODES: [place: RegExp, code: string][] = [
  [/^missing_key \/[^/]*$/, "missing_required_agent_run_field"],
  [/^unknown_key \/[^/]*$|^\w+ $/, "invalid_agent_run"],
  [/^\w+ \/agent_run_format_version$/, "unsupported_agent_run_version"],
  [/^\w+ \/run_id$/, "invalid_agent_run_id"],
  [/^\w+ \/status$/, "invalid_agent_run_status"],
  [/^\w+ \/(started|completed)_at$/, "invalid_datetime"],
  [/^\w+ \/completion_claim$/, "invalid_agent_run"],
  [/^\w+ \/agent\b/, "invalid_agent_run_agent"],
  [/^\w+ \/product_spec\/spec_revision$/, "invalid_agent_run_revision"],
  [/^\w+ \/product_spec\b/, "invalid_agent_run_product_spec"],
  [/^\w+ \/drift\b/, "invalid_agent_run_drift"],
  [/^(?!duplicate )\w+ \/checked_items(?!\/\d+\/evidence\b)/, "invalid_agent_run_item"],
  [/^duplicate /, "duplicate_agent_run_item_id"],
  [/^/, "invalid_evidence_link"],
];

/** Checks the JSON text of an Agent Run on its own, and lists every fault with its line. */
export function validateAgentRun(source: string | Uint8Array): AgentRunValidation {
  const parsed = parseJson(source);
  if (!parsed.ok) return { valid: false, errors: parsed.findings.map((each) => ({ ...each, code: "invalid_json" })) };
  const shape = checkShape(agentRunSchema, parsed.value);
  const faults = [...(shape.ok ? [] : withReadableTimes(shape.findings)), ...repeatedItems(parsed.value)];
  if (shape.ok && faults.length === 0) return { valid: true, run: shape.value, errors: [] };

  const ranked = faults.map(({ code, message, pointer = "" }) => {
    const rank = CODES.findIndex(([place]) => place.test(`${code} ${pointer}`));
    const item = Number(/^\/checked_items\/(\d+)/.exec(pointer)?.[1] ?? -1);
    const place = {
      ...(pointer && { path: pointer.slice(1).replaceAll("/", ".") }),
      pointer,
      ...parsed.locate(pointer),
    };
    const error: Finding = { code: CODES[rank]?.[1] ?? code, message, severity: "error", ...place };
    return { item, rank, error };
  });
  return { valid: false, errors: ranked.sort((a, b) => a.item - b.item || a.rank - b.rank).map(({ error }) => error) };
}

/** The schema faults a bad time twice, by a pattern and by a format, and neither says what to write. */
function withReadableTimes(findings: Finding[]): Finding[] {
  const times = ["started_at", "completed_at"].flatMap((key) => {
    const fault = findings.find(({ code, pointer }) => code === "invalid_value" && pointer === `/${key}`);
    return fault ? { ...fault, message: `write ${key} with a time and zone, as in 2026-01-31T09:00:00Z` } : [];
  });
  return [...findings.filter(({ pointer }) => !times.some((time) => time.pointer === pointer)), ...times];
}

function repeatedItems(value: unknown): Finding[] {
  const items: unknown[] = isJsonObject(value) && Array.isArray(value.checked_items) ? value.checked_items : [];
  const seen = new Set<string>();
  return items.flatMap((item, index): Finding[] => {
    const id = isJsonObject(item) ? item.item_id : undefined;
    if (typeof id !== "string" || seen.size < seen.add(id).size) return [];
    const pointer = `/checked_items/${index}/item_id`;
    return [{ code: "duplicate", severity: "error", message: `${id} is claimed twice; keep one claim`, pointer }];
  });
}
