// A long reply would fill an agent's context, or be cut off by its client. So its lists are dealt out over pages.
import { randomUUID } from "node:crypto";
import { AssuranceError } from "@counterfoil/assurance";
import { isJsonObject } from "@counterfoil/core/internal";

/** In characters. Claude Code warns past 10,000 tokens. */
const PAGE_SIZE = 30_000;
const KEPT_REPLIES = 20;

export const asText = (value: unknown) => JSON.stringify(value, null, 2);

/** `value`, with each list that no other list holds replaced. */
function withLists(value: unknown, replace: (list: unknown[], depth: number) => unknown[], depth = 1): unknown {
  if (Array.isArray(value)) return replace(value, depth);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withLists(inner, replace, depth + 1)]));
}

/** Each page has the shape of the whole, and the next part of its lists. */
function split(reply: object): object[] {
  const room = PAGE_SIZE - Math.min(PAGE_SIZE / 2, asText(withLists(reply, () => [])).length);
  const pages = [new Map<unknown[], unknown[]>()];
  let used = 0;
  withLists(reply, (list, depth) => {
    for (const item of list) {
      const text = asText(item) ?? "";
      const size = text.length + text.split("\n").length * 2 * depth + 2;
      if (used > 0 && used + size > room) {
        pages.push(new Map());
        used = 0;
      }
      used += size;
      const page = pages.at(-1);
      page?.set(list, [...(page.get(list) ?? []), item]);
    }
    return list;
  });
  return pages.map((page) => withLists(reply, (list) => page.get(list) ?? []) as object);
}

/** Keeps the later pages of recent replies, so that turning a page runs nothing again. */
export class Pages {
  readonly #replies = new Map<string, object[]>();

  first(reply: unknown): unknown {
    if (typeof reply !== "object" || reply === null || asText(reply).length <= PAGE_SIZE) return reply;
    const id = randomUUID().slice(0, 8);
    this.#replies.set(id, split(Array.isArray(reply) ? { items: reply } : reply));
    for (const old of [...this.#replies.keys()].slice(0, -KEPT_REPLIES)) this.#replies.delete(old);
    return this.at(`${id}.1`);
  }

  at(cursor: unknown): object {
    const [id = "", number] = String(cursor).split(".");
    const [pages = [], page] = [this.#replies.get(id), Number(number)];
    if (!pages[page - 1])
      throw new AssuranceError("invalid_argument", 'that "cursor" is unknown or too old; call the tool without one');
    return {
      ...pages[page - 1],
      page,
      pages: pages.length,
      next_cursor: page < pages.length ? `${id}.${page + 1}` : null,
    };
  }
}
