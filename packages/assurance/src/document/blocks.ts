import { parseJson } from "@counterfoil/core";
import type { AssuranceSpecData } from "@counterfoil/receipts/internal";
import type { BlockKey, Diagnostics } from "./model.js";
import type { FoundSection } from "./sections.js";
import { shapeFaults } from "./shape.js";

export interface Blocks {
  /** Only the blocks that are of the right shape. */
  data: Partial<Pick<AssuranceSpecData, BlockKey>>;
  /** The document's line for a JSON Pointer into a block. */
  lineOf(key: BlockKey, pointer: string): number | undefined;
}

export function readBlocks(sections: FoundSection[], found: Diagnostics): Blocks {
  const data: Record<string, unknown> = {};
  const locators = new Map<BlockKey, (pointer: string) => number>();
  for (const section of sections) {
    const key = section.rule.block?.key;
    const block = key && readBlock(section, key, found);
    if (!key || !block) continue;
    data[key] = block.value;
    locators.set(key, block.lineOf);
  }
  return { data, lineOf: (key, pointer) => locators.get(key)?.(pointer) };
}

function readBlock(section: FoundSection, key: BlockKey, found: Diagnostics) {
  const path = `sections.${section.rule.id}`;
  const fence = soleFence(section, path, found);
  if (!fence) return undefined;

  const parsed = parseJson(fence.body.map(({ text }) => text).join("\n"));
  if (!parsed.ok) {
    for (const { message, line = 0, column } of parsed.findings) {
      const inDocument = message.replace(/on line (\d+)/, (_, inBlock) => `on line ${fence.line + Number(inBlock)}`);
      found.error("invalid_structured_block", inDocument, { path, line: fence.line + line, column });
    }
    return undefined;
  }
  const lineOf = (pointer: string) => fence.line + parsed.locate(pointer).line;
  const faults = shapeFaults(key, parsed.value);
  for (const { code, message, pointer = "" } of faults) {
    const place = { path, line: lineOf(pointer) };
    if (code === "unknown_key") found.warn(code, message, place);
    else found.error("invalid_structured_block", message, place);
  }
  return faults.every(({ code }) => code === "unknown_key") ? { value: parsed.value, lineOf } : undefined;
}

function soleFence({ rule, label, line, body, fences }: FoundSection, path: string, found: Diagnostics) {
  const name = rule.block?.name ?? "";
  const [fence, ...repeats] = fences.filter((each) => each.name === name);
  for (const repeat of repeats) {
    const message = `"${label}" already has its ${name} block on line ${fence?.line}; merge the two`;
    found.error("duplicate_structured_block", message, { path, line: repeat.line });
  }
  if (fence) return repeats.length === 0 ? fence : undefined;
  const opening = body.find(({ text }) => /^\s*(```|~~~)/.test(text) && text.trimEnd().endsWith(name));
  const message = opening ? `the ${name} block is never closed` : `"${label}" needs a code block named ${name}`;
  found.error("missing_structured_block", message, { path, line: opening?.number ?? line });
  return undefined;
}
