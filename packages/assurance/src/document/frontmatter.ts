import { closestName, parseJson } from "@counterfoil/core/internal";
import type { Line } from "@counterfoil/product-spec/internal";
import { type AssuranceSpecDocument, type Diagnostics, FRONTMATTER_KEYS } from "./model.js";
import { shapeFaults } from "./shape.js";

type Entries = Map<string, { raw: string; line: number }>;

const VERSION_KEY = "assurance_spec_format_version";
const isKnown = (key: string) => FRONTMATTER_KEYS.some((known) => known === key);

/** The values are of the right shape only if no error was reported. */
export function readFrontmatter(lines: Line[], found: Diagnostics) {
  const entries = readEntries(lines, found);
  const lineOf = (key: string) => entries.get(key)?.line ?? 1;
  const frontmatter: Record<string, unknown> = {};
  for (const key of FRONTMATTER_KEYS) {
    const raw = entries.get(key)?.raw;
    if (raw === undefined) continue;
    frontmatter[key] = key === "assurance_revision" && /^\d{1,15}$/.test(raw) ? Number(raw) : (unquote(raw) ?? raw);
  }

  if (frontmatter[VERSION_KEY] !== "0.1") {
    const place = { path: `frontmatter.${VERSION_KEY}`, line: lineOf(VERSION_KEY) };
    found.error("unsupported_version", `${VERSION_KEY} must be "0.1"`, place);
  }
  for (const { message, pointer = "" } of shapeFaults("frontmatter", frontmatter)) {
    const key = pointer.slice(1);
    if (key !== VERSION_KEY) found.error("invalid_frontmatter", message, { path: "frontmatter", line: lineOf(key) });
  }

  const unknownFrontmatter: AssuranceSpecDocument["unknownFrontmatter"] = [];
  for (const [key, { raw, line }] of entries) {
    if (isKnown(key)) continue;
    unknownFrontmatter.push({ key, raw });
    const near = closestName(key, FRONTMATTER_KEYS);
    if (!near) continue;
    found.warn("unknown_key", `"${key}" is kept but not read; did you mean "${near}"?`, { path: "frontmatter", line });
  }
  return { frontmatter, unknownFrontmatter };
}

function readEntries(lines: Line[], found: Diagnostics): Entries {
  const entries: Entries = new Map();
  for (const { text, number: line } of lines) {
    if (text.trim() === "") continue;
    const [, key, raw] = /^([a-z0-9_]+):\s*(\S.*)$/s.exec(text.trimEnd()) ?? [];
    if (key === undefined || raw === undefined) {
      const message = 'expected "key: value" with a lower-case key; this frontmatter has no comments or nesting';
      found.error("invalid_frontmatter", message, { path: "frontmatter", line });
      continue;
    }
    const first = entries.get(key);
    if (first) {
      const message = `"${key}" is already set on line ${first.line}; keep one of them`;
      found.error("duplicate_frontmatter_key", message, { path: `frontmatter.${key}`, line });
      continue;
    }
    entries.set(key, { raw, line });
    if (isKnown(key) && unquote(raw) === undefined) {
      const message = `the value of "${key}" is badly quoted; close the quotes, and write \\" for one inside them`;
      found.error("invalid_frontmatter", message, { path: "frontmatter", line });
    }
  }
  return entries;
}

function unquote(raw: string): string | undefined {
  if (/^'.*'$/s.test(raw)) return raw.slice(1, -1).replaceAll("''", "'");
  if (!raw.startsWith('"')) return raw;
  const parsed = parseJson(raw);
  return parsed.ok ? String(parsed.value) : undefined;
}
