// Gets hold of each Vitest in this process, whether its own program or another's has started it. A reporter that is
// named by a flag would take the place of the project's own.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

interface Vitest {
  reporters: unknown[];
  report(event: string, ...details: unknown[]): Promise<void>;
}

/** Before version 3 the class is not exported, so one is begun, and stopped at the first thing that it sets. */
async function hiddenPrototype(plugin: () => Promise<unknown>): Promise<Vitest | undefined> {
  let prototype: Vitest | undefined;
  Object.defineProperty(Object.prototype, "mode", {
    configurable: true,
    set() {
      prototype = Object.getPrototypeOf(this);
      throw new Error("found");
    },
  });
  const stopped = plugin().catch(() => prototype);
  Reflect.deleteProperty(Object.prototype, "mode");
  await stopped;
  return prototype;
}

/** Calls `listen` just before a Vitest first speaks to its reporters. `dist` is that folder of its package. */
export async function onStart(dist: string, listen: (vitest: Vitest) => Promise<void>): Promise<void> {
  const chunks = readdirSync(dist, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\/cli-api\..*js$/.test(name),
  );
  const modules = await Promise.all(chunks.map((name) => import(pathToFileURL(join(dist, name)).href)));
  const exported = (name: string) => modules.flatMap(Object.values).find((each) => each?.name === name);
  const prototype: Vitest | undefined =
    exported("Vitest")?.prototype ?? (await hiddenPrototype(exported("VitestPlugin")));
  if (!prototype) return;
  const { report } = prototype;
  prototype.report = async function (event, ...details) {
    if (event === "onInit") await listen(this);
    return report.call(this, event, ...details);
  };
}
