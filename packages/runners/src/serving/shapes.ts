type Step = ["index", number] | ["key" | "attribute", string];

const [MAX_DEPTH, MAX_PARTS, MAX_SHAPES, MAX_TEXT] = [3, 12, 40, 200];

function typeOf(value: unknown): string | undefined {
  if (value === null || value === undefined) return "null";
  if (typeof value === "boolean") return "truth";
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "fraction";
  if (typeof value === "string") return value.length > 2 ? "text" : "word";
  if (!Array.isArray(value)) return undefined;
  return value.length === 0 ? "empty" : value.some((item, at) => item !== value.at(-1 - at)) ? "sequence" : "list";
}

/** Only plain data is read, since a getter could do anything. */
function partsOf(value: unknown): [Step, unknown][] {
  if (Array.isArray(value)) {
    const places = new Set([0, 1, value.length - 1].filter((at) => at in value));
    return Array.from(places, (at) => [["index", at], value[at]]);
  }
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Object.keys(value)
    .filter((key) => !key.startsWith("_") && !key.startsWith("$"))
    .slice(0, MAX_PARTS)
    .flatMap((key): [Step, unknown][] => {
      const held = Object.getOwnPropertyDescriptor(value, key);
      return held && "value" in held ? [[[/^[a-z]\w*$/i.test(key) ? "attribute" : "key", key], held.value]] : [];
    });
}

/** The way to each part of a value, and its type, the outer ones first. */
export function shapesOf(value: unknown): [Step[], string][] {
  const shapes: [Step[], string][] = [];
  const waiting: [Step[], unknown][] = [[[], value]];
  for (const [path, part] of waiting) {
    const inner = path.length < MAX_DEPTH ? partsOf(part) : [];
    const isOpaque = path.length === 0 && inner.length === 0 && typeof Object(part).then !== "function";
    const type = typeOf(part) ?? (isOpaque && "other");
    if (type) shapes.push([path, type]);
    if (waiting.length < MAX_SHAPES)
      waiting.push(...inner.map(([step, each]): [Step[], unknown] => [[...path, step], each]));
  }
  return shapes;
}

/** A value that code can be given as a literal, or else an empty list. */
export function simply(value: unknown): unknown {
  const isShort = typeof value === "string" && value.length <= MAX_TEXT;
  return isShort || value === null || typeof value === "boolean" || Number.isFinite(value) ? value : [];
}
