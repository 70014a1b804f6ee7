import type { Imports, Stubs, Suppressions } from "../language.js";
import { nameOf, namesIn } from "../shapes.js";
import * as usual from "../usual.js";

export const stubs: Stubs = {
  quietsUnused: /^(let )?_ = [\w, ()]+;?$/,
  isMethod: (func) => func.enclosing("class") !== undefined || func.parent?.kind === "pair",
  isAbstract: usual.never,
  abstractByFailing: false,
  isBuiltConditionally: (text) => /^\s*#\[cfg\(/m.test(text),
  isToDo: (call) => nameOf(call) === "todo!",
};

export const suppressions: Suppressions = {
  wholeFile: /^#!\[allow\(.*\b(warnings|unused|clippy::all)\b/,
  onePlace: /^#!?\[allow(\(.*)/s,
  takesBareReason: usual.never,
};

export const imports: Imports = {
  isImport: ({ kind }) => kind === "import",
  namesIn,
  isRelative: ({ text }) => /\bsuper::/.test(text),
  line: /^\s*((pub )?use\b|\/\/)/,
  goesByFolder: (path) => /(^|\/)mod\.rs$/.test(path),
  loads: usual.loadsByKeyword(/\b(mod|include|path)\b/),
  sharesFolder: false,
};
