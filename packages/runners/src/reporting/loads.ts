// Notes which files a Node process runs as code. A linter or a bundler only reads them, and so leaves no mark.
import fs from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import { fileURLToPath } from "node:url";
import vm from "node:vm";

type Callable = (...args: never[]) => unknown;

/** Has `listen` see the arguments of each call, or `new`, of an object's member. */
function spyOn(holder: object, name: string, listen: (args: unknown[]) => void): void {
  const original: Callable | undefined = Reflect.get(holder, name);
  if (!original) return;
  const spy = new Proxy(original, {
    apply(_, self, args) {
      listen(args);
      return Reflect.apply(original, self, args);
    },
    construct(_, args, kind) {
      listen(args);
      return Reflect.construct(original, args, kind);
    },
  });
  Reflect.set(holder, name, spy);
}

/** Each line of `log` is a file's ctime, a space and its path. Of installed packages, only `ownNames` are of interest. */
export function logLoads(log: string, ownNames: readonly string[]): void {
  const { appendFileSync, statSync } = fs;
  const seen = new Set<string>();
  const note = (name: unknown) => {
    const text = name instanceof URL ? name.href : name;
    if (typeof text !== "string" || seen.has(text)) return;
    seen.add(text);
    if (text.includes("/node_modules/") && !ownNames.some((own) => text.includes(`/node_modules/${own}/`))) return;
    try {
      const path = text.startsWith("file:") ? fileURLToPath(text) : text.replace(/\?.*/, "");
      if (path.startsWith("/")) appendFileSync(log, `${statSync(path).ctimeMs} ${path}\n`);
    } catch {
      // It is code with a made-up name.
    }
  };
  spyOn(Module.prototype, "load", ([path]) => note(path));
  // Jest and Vitest run modules themselves.
  for (const name of ["Script", "SourceTextModule", "compileFunction", "runInThisContext"]) {
    spyOn(vm, name, (args) => note(Object(args.at(-1)).filename ?? Object(args.at(-1)).identifier));
  }
  // The loader of ES modules has no hook in every version, but it reads each by its URL.
  const noteModule = ([path]: unknown[]) => {
    const isNew = path instanceof URL && !seen.has(path.href);
    if (isNew && /getSource/.test(new Error().stack ?? "")) note(path);
  };
  spyOn(fs.promises, "readFile", noteModule);
  spyOn(fs, "openSync", noteModule);
  syncBuiltinESMExports();
}
