// Preloaded into a driver, so that it can import TypeScript whose files stay as they are.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

const TYPESCRIPT = /^file:[^?#]*\.[cm]?ts(?:[?#]|$)/;
/** We are started from a copy in the folder that holds the prepared translations. */
const prepared: { stripper: string; translations: [source: string, code: string][] } = JSON.parse(
  readFileSync(join(__dirname, "prepared.json"), "utf8"),
);
const translations = new Map(prepared.translations);

function translate(path: string): string {
  const source = readFileSync(path, "utf8");
  // Only a file that the driver wrote or brought itself costs the loading of a parser.
  return translations.get(source) ?? require(prepared.stripper).stripTypes(source, path);
}

export function load(url: string, context: unknown, nextLoad: (url: string, context: unknown) => unknown): unknown {
  if (!TYPESCRIPT.test(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  const source = translate(path);
  const looksCommon =
    !/^\s*(import|export)\b(?!\s*\()/m.test(source) && /\b(module\.exports|exports\.\w+ *=|require\()/.test(source);
  const isCommon = path.endsWith(".cts") || (path.endsWith(".ts") && looksCommon);
  return { format: isCommon ? "commonjs" : "module", source, shortCircuit: true };
}

// From Node 22.15 a hook runs in the driver's own thread. Before that it gets another, which preloads us again.
const { registerHooks } = Module as { registerHooks?: (hooks: { load: typeof load }) => void };
if (registerHooks) registerHooks({ load });
else if (isMainThread) Module.register(pathToFileURL(__filename));
