/** JSON whose strings, keys too, begin with `s`, and whose numbers are strings that begin with `n`. */
type Tagged = string | boolean | null | Tagged[] | { [key: string]: Tagged };

/** One member of a valid JSON object, as Python's `json.dumps(member, indent=2, sort_keys=True)` writes it. */
export function pythonJsonOf(text: string, key: string): string {
  const root: Record<string, Tagged> = JSON.parse(tagged(text));
  return dump(root[`s${key}`] ?? null, "\n");
}

/** Python tells 2.0 from 2, which `JSON.parse` alone would forget. */
function tagged(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token !== '"') return inString ? token : `"n${token}"`;
    inString = !inString;
    return inString ? '"s' : '"';
  });
}

function dump(value: Tagged, lineStart: string): string {
  if (typeof value === "string") return value[0] === "s" ? quoted(value.slice(1)) : number(value.slice(1));
  if (typeof value !== "object" || value === null) return String(value);
  const inner = `${lineStart}  `;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const items = Array.isArray(value)
    ? value.map((item) => dump(item, inner))
    : Object.entries(value)
        .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
        .map(([key, item]) => `${dump(key, inner)}: ${dump(item, inner)}`);
  return items.length === 0 ? `${open}${close}` : `${open}${inner}${items.join(`,${inner}`)}${lineStart}${close}`;
}

function quoted(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function number(source: string): string {
  if (!/[.eE]/.test(source)) return source === "-0" ? "0" : source;
  const size = Math.abs(Number(source));
  const sign = source.startsWith("-") ? "-" : "";
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return sign + size.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  return `${sign}${size}${Number.isInteger(size) ? ".0" : ""}`;
}
