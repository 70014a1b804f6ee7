import { once } from "node:events";
import { errorCode } from "@counterfoil/core/internal";
import type { Source } from "@counterfoil/trial";
import type { Conditions } from "../model.js";

/** Holds each project open from its first use until `close`. */
export function createPool(): Required<Pick<Conditions, "share">> & { close(): Promise<void> } {
  const sources = new Map<string, Promise<Source>>();
  const failures: Promise<unknown>[] = [];
  const closing = new AbortController();
  const closed = once(closing.signal, "abort");
  return {
    share(key, open) {
      const source =
        sources.get(key) ??
        new Promise<Source>((resolve, reject) => {
          const lifetime = open(async (opened) => {
            resolve(opened);
            await closed;
          });
          lifetime.catch(reject);
          failures.push(lifetime.catch((error: unknown) => error));
        });
      sources.set(key, source);
      return source;
    },
    async close() {
      closing.abort();
      // The callers that asked for the project have already been given any error from opening it.
      const leftOver = (await Promise.all(failures)).find((error) => errorCode(error) === "cleanup_failed");
      if (leftOver) throw leftOver;
    },
  };
}
