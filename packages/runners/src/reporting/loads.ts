// Notes which files a Node process runs as code. A linter or a bundler only reads them, and so leaves no mark.
import fs from "node:fs";
import Module from "node:module";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { onUrlRead, spyOn } from "./spying.js";

/**
 * Each line of `log` is a file's ctime, `@` and a name for this thread, a space and the file's path. Of installed
 * packages, only `ownNames` are of interest.
 */
export function logLoads(log: string, ownNames: readonly string[]): void {
  const { appendFileSync, statSync } = fs;
  const seen = new Set<string>();
  const thread = `${process.pid}-${process.hrtime.bigint()}`;
  const note = (name: unknown) => {
    const text = name instanceof URL ? name.href : name;
    if (typeof text !== "string" || seen.has(text)) return;
    seen.add(text);
    if (text.includes("/node_modules/") && !ownNames.some((own) => text.includes(`/node_modules/${own}/`))) return;
    try {
      const path = text.startsWith("file:") ? fileURLToPath(text) : text.replace(/\?.*/, "");
      if (path.startsWith("/")) appendFileSync(log, `${statSync(path).ctimeMs}@${thread} ${path}\n`);
    } catch {
      // It is code with a made-up name.
    }
  };
  spyOn(Module.prototype, "load", ([path]) => note(path));
  // Jest and Vitest run modules themselves.
  for (const name of ["Script", "SourceTextModule", "compileFunction", "runInThisContext"]) {
    spyOn(vm, name, (args) => note(Object(args.at(-1)).filename ?? Object(args.at(-1)).identifier));
  }
  onUrlRead((url) => {
    if (!seen.has(url.href) && /getSource/.test(new Error().stack ?? "")) note(url);
  });
}
