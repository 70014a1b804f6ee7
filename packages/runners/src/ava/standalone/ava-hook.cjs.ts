// Listens to AVA's runs, so that the project's own reporter stays.
import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { claim, isSelected } from "../../reporting/writer.js";
import { type AvaEvent, AvaResults } from "../events.js";

/** Since version 8, a listener gets its event in a wrapper. */
interface Emitter<Event> {
  on(name: string, listener: (event: Event | { data: Event }) => void): void;
}

interface Plan {
  files: string[];
  status: Emitter<AvaEvent> & { suggestExitCode(): number };
}

interface Api extends Emitter<Plan> {
  options: { failFast?: boolean; require: unknown[] };
  run(this: Api, ...args: unknown[]): Promise<unknown>;
}

interface TapReporter {
  prefixTitle(file: string | undefined, title: string): string;
  startRun(this: TapReporter, plan: Plan): void;
}

const unwrapped = <Event extends object>(event: Event | { data: Event }) => ("data" in event ? event.data : event);

let tap: TapReporter | undefined;

export function hook(): void {
  const home = dirname(realpathSync(process.argv[1] ?? "")).replace(/\/entrypoints$/, "");
  const classIn = async (path: string) => (await import(pathToFileURL(join(home, "lib", path)).href)).default.prototype;
  // AVA reads its configuration from the disk first, so this is done long before it runs a test.
  process.nextTick(async () => {
    const [api, reporter]: [Api, TapReporter] = await Promise.all([classIn("api.js"), classIn("reporters/tap.js")]);
    const [{ run }, { startRun }] = [api, reporter];
    reporter.startRun = function (plan) {
      tap = this;
      startRun.call(this, plan);
    };
    api.run = function (...args) {
      return report(this, home, () => run.apply(this, args));
    };
  });
}

async function report(api: Api, home: string, run: () => Promise<unknown>): Promise<unknown> {
  const claimed = claim("ava");
  if (!claimed) return run();
  const { selection } = claimed;
  const [write, results, { options }] = [claimed.open(), new AvaResults(), api];
  const hasFailed = () => results.tests().some(({ outcome }) => outcome === "failed");
  if (process.env.COUNTERFOIL_MUTANTS) options.failFast = false;
  // Before version 6, a module that a worker loads takes no arguments, and whole files run.
  if (selection && Number.parseInt(JSON.parse(readFileSync(join(home, "package.json"), "utf8")).version, 10) >= 6)
    options.require.push([join(__dirname, "ava-worker.mjs"), join(home, "lib/runner.js"), selection]);
  api.on("run", (event) => {
    const { files, status } = unwrapped(event);
    status.on("stateChange", (change) => results.add(unwrapped(change)));
    if (!selection) return;
    files.splice(0, files.length, ...files.filter((file) => file in selection));
    status.suggestExitCode = () => Number(hasFailed());
  });
  const status = await run();
  for (const test of results.tests()) {
    if (test.outcome === "skipped" && !isSelected(selection, test.file, test.names)) continue;
    // The ids of AVA's own TAP stay as they are.
    write({ test: { ...test, label: test.group ? undefined : tap?.prefixTitle(test.file, test.names.join("")) } });
  }
  write({ printedTap: tap !== undefined, stoppedEarly: options.failFast && hasFailed(), end: true });
  return status;
}
