import { canonicalJson, sha256Hex } from "@counterfoil/core";

const NINE = 0x39;
const MOST_ORDERS = 256;
const orders = new Map<string | undefined, { given: string[]; sorted: string[] }[]>();

/** The digest of a receipt: hex SHA-256 of the RFC 8785 form of every key but `sha256`. */
export function receiptDigest(receipt: object): string {
  const body = { ...receipt, sha256: undefined };
  // With its keys in order, the engine writes the canonical form several times faster than the library. It would
  // move keys that are numbers to the front, though, and escape half a character rather than refuse it.
  const odd = { found: false };
  const text = JSON.stringify(withSortedKeys(body, odd));
  return sha256Hex(odd.found || text.includes("\\ud") ? canonicalJson(body) : text);
}

function withSortedKeys(value: unknown, odd: { found: boolean }): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withSortedKeys(item, odd));
  const copy: Record<string, unknown> = {};
  for (const key of sortedKeys(value)) {
    if (key.charCodeAt(0) <= NINE || key === "__proto__") odd.found = true;
    else copy[key] = withSortedKeys((value as Record<string, unknown>)[key], odd);
  }
  return copy;
}

/** Receipts repeat a few shapes, so each order is remembered, by the shape's last key. */
function sortedKeys(object: object): string[] {
  const keys = Object.keys(object);
  const known = orders
    .get(keys.at(-1))
    ?.find(({ given }) => given.length === keys.length && given.every((key, at) => key === keys[at]));
  if (known) return known.sorted;
  const order = { given: keys, sorted: keys.toSorted() };
  if (orders.size > MOST_ORDERS) orders.clear();
  orders.set(keys.at(-1), [order, ...(orders.get(keys.at(-1))?.slice(0, 7) ?? [])]);
  return order.sorted;
}

/** Adds `sha256`. RFC 8785 has no form for half a character, so one that a cut left behind becomes U+FFFD. */
export function sealReceipt<Body extends object>(body: Body): Body & { sha256: string } {
  const text = JSON.stringify(body);
  const whole: Body = /\\ud[89a-f]/.test(text)
    ? JSON.parse(text, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value))
    : body;
  return { ...whole, sha256: receiptDigest(whole) };
}
