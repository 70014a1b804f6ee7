// The file in which a project keeps the links that no citation makes.
import { CounterfoilError } from "@counterfoil/core";
import { type LinksFile, linksFileSchema, parseDocument } from "@counterfoil/receipts/internal";

export const LINKS_FILE = "counterfoil-links.json";

export type RecordedLink = LinksFile["links"][number];

const SHOWN_FAULTS = 5;

/** Throws `invalid_links`, naming the faults by their lines. */
export function parseLinks(content: string | Uint8Array): RecordedLink[] {
  const parsed = parseDocument(linksFileSchema, content);
  if (parsed.ok) return parsed.value.links;
  const faults = parsed.findings.map(({ line, column, message }) => `${LINKS_FILE}:${line}:${column}: ${message}`);
  throw new CounterfoilError("invalid_links", faults.slice(0, SHOWN_FAULTS).join("; "));
}

/** Equal for links between the same criterion and test. */
export const pairOf = ({ spec, group = "", criterion, test }: RecordedLink) =>
  [spec, group, criterion, test].join("\0");

/** In a fixed order, so that branches which add links merge. */
export function serializeLinks(links: readonly RecordedLink[]): string {
  // A criterion's proposals stay in the order of their rank.
  const keyOf = (link: RecordedLink) => pairOf(link.status === "proposed" ? { ...link, test: "" } : link);
  const sorted = links.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
  return `${JSON.stringify({ schema_version: "counterfoil.links.v1", links: sorted } satisfies LinksFile, null, 2)}\n`;
}
