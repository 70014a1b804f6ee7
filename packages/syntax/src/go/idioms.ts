import type { Imports, Stubs, Suppressions } from "../language.js";
import { namesIn } from "../shapes.js";
import * as usual from "../usual.js";

export const stubs: Stubs = {
  quietsUnused: /^_(, _)* = [\w, ()]+;?$/,
  isMethod: (func) => func.type === "method_declaration" || func.parent?.kind === "pair",
  isAbstract: usual.never,
  abstractByFailing: false,
  isBuiltConditionally: (text) => /^\/\/go:build/m.test(text),
  isToDo: usual.never,
};

export const suppressions: Suppressions = {
  wholeFile: /^\W*lint:file-ignore/,
  onePlace: /(?:^\W*|#\s*)(?:nosec|nolint|lint:ignore)\b(.*)/s,
  takesBareReason: usual.never,
};

export const imports: Imports = {
  isImport: ({ type }) => type === "import_declaration",
  namesIn,
  isRelative: ({ text }) => text.includes('".'),
  line: /^\s*((import|package)\b|([\w.]+ )?"[^"]*"\s*$|\/\/|\)\s*$)/,
  goesByFolder: () => true,
  loads: (line, { importer, name }) => importer.endsWith(".go") && line.includes(`/${name}"`),
  sharesFolder: true,
};
