import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

type Callable = (...args: never[]) => unknown;

/** Has `listen` see the arguments of each call, or `new`, of an object's member. */
export function spyOn(holder: object, name: string, listen: (args: unknown[]) => void): void {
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

/** The loader of ES modules has no hook in every version, but it reads each by its URL. */
export function onUrlRead(listen: (url: URL) => void): void {
  const spy = ([path]: unknown[]) => void (path instanceof URL && listen(path));
  spyOn(fs.promises, "readFile", spy);
  spyOn(fs, "openSync", spy);
  syncBuiltinESMExports();
}
