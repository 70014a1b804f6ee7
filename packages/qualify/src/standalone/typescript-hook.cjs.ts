// Preloaded into a driver, so that it can import TypeScript whose files stay as they are.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

type NextLoad = (url: string, context: unknown) => unknown;

/** These require each other, and are whole only when they load in this order. */
const NODE_20_LOADER = ["internal/modules/esm/resolve", "internal/modules/esm/load"];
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

export function load(url: string, context: unknown, nextLoad: NextLoad): unknown {
  if (!TYPESCRIPT.test(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  const source = translate(path);
  const looksCommon =
    !/^[ \t]*(import|export)\b(?!\s*\()/m.test(source) && /\b(module\.exports|exports\.\w+ *=|require\()/.test(source);
  const isCommon = path.endsWith(".cts") || (path.endsWith(".ts") && looksCommon);
  return { format: isCommon ? "commonjs" : "module", source, responseURL: url, shortCircuit: true };
}

function wrapNode20Loader(): void {
  const loading: Record<"defaultLoad" | "defaultLoadSync", NextLoad> = NODE_20_LOADER.map((name) => require(name)).at(
    -1,
  );
  for (const name of ["defaultLoad", "defaultLoadSync"] as const) {
    const next = loading[name];
    loading[name] = (url, context) => load(url, context, next);
  }
  // A driver's own hook moves all loading to another thread, where ours must then be too.
  const { register } = Module;
  Module.register = (...args: unknown[]) => {
    register(pathToFileURL(__filename));
    Reflect.apply(register, Module, args);
  };
}

/** Before `registerHooks`, no hook sees what `require` loads, or a forked program. */
function extendRequire(): void {
  for (const extension of [".ts", ".cts"]) {
    require.extensions[extension] = (module, path) =>
      (module as Module & { _compile(code: string, path: string): void })._compile(translate(path), path);
  }
}

const { registerHooks } = Module as { registerHooks?: (hooks: { load: typeof load }) => void };
if (registerHooks) registerHooks({ load });
else {
  extendRequire();
  if (process.execArgv.includes("--expose-internals")) wrapNode20Loader();
  // The hook's own thread preloads this file again, and must not start another.
  else if (isMainThread) Module.register(pathToFileURL(__filename));
}
