import type { Imports, Stubs, Suppressions } from "../language.js";
import * as usual from "../usual.js";
import { hasModifier } from "./shapes.js";

export const stubs: Stubs = {
  quietsUnused: /^var (_|unused\w*) = \w+;$/,
  isMethod: (func) => !hasModifier(func, "static"),
  isAbstract: (func) => !func.child("body"),
  abstractByFailing: false,
  isBuiltConditionally: usual.never,
  isToDo: usual.never,
};

export const suppressions: Suppressions = {
  wholeFile: /^\W*CHECKSTYLE[:.]OFF\W*$/,
  // Generics and serial classes can often be written in no other way.
  onePlace:
    /(?:^@Suppress(?:FB)?Warnings(?!(?:\W*(?:unchecked|rawtypes|serial))+\W*$)|^\W*(?:NOPMD|NOSONAR|noinspection))\b(.*)/s,
  takesBareReason: (text) => /NOPMD|NOSONAR/.test(text),
};

export const imports: Imports = {
  isImport: ({ type }) => type === "import_declaration",
  namesIn: (statement) => new Set(statement.all("identifier").flatMap(({ text }) => text.match(/^[A-Z].*/) ?? [])),
  isRelative: usual.never,
  line: /^\s*((import|package)\b|\/\/|\/?\*)/,
  goesByFolder: usual.never,
  // A class of the same package needs no import, so any use of its name counts.
  loads: (line, { importer, name }) =>
    importer.endsWith(".java") && !/^\s*(\/\/|\/?\*)/.test(line) && line.split(/[^\w$]+/).includes(name),
  sharesFolder: false,
};
