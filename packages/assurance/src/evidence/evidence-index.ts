import { type Finding, isJsonObject, parseJson } from "@counterfoil/core/internal";
import { AssuranceError } from "../failure.js";
import { readInside } from "../files.js";

/** An evidence index states verdicts that nothing here can check, so it is accepted as an argument and not counted. */
export function noteEvidenceIndex(root: string, path: string): Finding {
  if (!path.endsWith(".evidence-index.json")) {
    throw new AssuranceError("invalid_evidence_index_path", `${path} does not end in .evidence-index.json`, { path });
  }
  const parsed = parseJson(readInside(root, path).bytes);
  if (!parsed.ok || !isJsonObject(parsed.value)) {
    throw new AssuranceError("invalid_evidence_index", `${path} is not a JSON object`, { path });
  }
  const message = 'an index is a claim, so it was not counted; use receipts from "counterfoil spec observe"';
  return { code: "evidence_index_not_counted", severity: "warning", message, path };
}
