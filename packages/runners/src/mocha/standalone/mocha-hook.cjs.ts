// Listens to Mocha's runner, so that the project's own reporter stays.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Claim, claim, messageOf, type ReportLine } from "../../reporting/writer.js";
import { Server } from "../../serving/server.js";
import { keepSelected, listen } from "../listen.js";
import type { Mocha, MochaModule, Runnable } from "../model.js";
import { serve } from "../serve.js";

interface Session extends Claim {
  mocha: Mocha;
  write(line: ReportLine): void;
  unloadable: Set<Runnable>;
  spared: Set<string>;
}

let session: Session | undefined;

/** With mutants, only the files that are asked for are loaded, and those that hold no test. */
function sparedBy({ selection }: Claim): Set<string> {
  const { COUNTERFOIL_MUTANTS: folder, COUNTERFOIL_SERVE: serves } = process.env;
  const files: string[] =
    folder && (selection || serves) ? JSON.parse(readFileSync(`${folder}/spared.json`, "utf8")) : [];
  return new Set(files.filter((file) => serves || !(file in (selection ?? {}))));
}

/** Undefined for a Mocha that one of the tests starts. */
function sessionOf(mocha: Mocha): Session | undefined {
  const claimed = session ? undefined : claim("mocha");
  if (claimed) session = { ...claimed, mocha, write: claimed.open(), unloadable: new Set(), spared: sparedBy(claimed) };
  return session?.mocha === mocha ? session : undefined;
}

export function hook({ exports }: { exports: MochaModule }) {
  const { prototype } = exports;
  // Mocha may be installed under any name, so another package's file can end up here.
  if (typeof prototype?.run !== "function" || !exports.Test) return;
  const { loadFilesAsync, run } = prototype;

  // Left alone, one file that cannot load would keep Mocha from running any test.
  prototype.loadFilesAsync &&= async function (...args) {
    const own = sessionOf(this);
    if (!own) return loadFilesAsync?.apply(this, args);
    const { files } = this;
    const failures = new Map<string, unknown>();
    for (const file of files.filter((each) => !own.spared.has(resolve(each)))) {
      this.files = [file];
      await loadFilesAsync?.apply(this, args).catch((error: unknown) => failures.set(resolve(file), error));
    }
    this.files = files.filter((each) => !own.spared.has(resolve(each)));
    for (const [file, error] of failures) {
      const message = messageOf(error);
      own.write({ test: { file, names: [], outcome: "failed", group: "unloadable", message } });
      const test = new exports.Test(`${file} loads`, () => {
        throw error;
      });
      own.unloadable.add(test);
      this.suite.addTest(test);
    }
    return undefined;
  };

  prototype.run = function (...args) {
    const own = sessionOf(this);
    if (!own) return run.apply(this, args);
    const { selection, write, unloadable } = own;
    const server = Server.of("mocha");
    if (server) {
      write({ end: true });
      const { runAsync } = exports.Runner.prototype;
      if (this.options.parallel) this.parallelMode?.(false);
      exports.Runner.prototype.runAsync = () => {
        exports.Runner.prototype.runAsync = runAsync;
        const load = async (file: string) => {
          this.files = own.spared.delete(file) ? [file] : [];
          await loadFilesAsync?.call(this).catch(() => {});
        };
        return serve(server, this, exports, load);
      };
      return run.apply(this, args);
    }
    // Any file may hold hooks for all, but not in parallel mode.
    if (selection && this.options.parallel) this.files = this.files.filter((file) => resolve(file) in selection);
    if (selection) keepSelected(this.suite, selection);
    const runner = run.apply(this, args);
    listen(runner, write, { printedTap: this._reporter?.name === "TAP", bails: this.options.bail, unloadable });
    runner.on("end", () => (session = undefined));
    return runner;
  };
}
