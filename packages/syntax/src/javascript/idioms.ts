import { dirname, join } from "node:path/posix";
import type { Imports, Stubs, Suppressions } from "../language.js";
import { namesIn } from "../shapes.js";
import * as usual from "../usual.js";

export const stubs: Stubs = {
  quietsUnused: /^void [\w, ]+;?$/,
  isMethod: (func) =>
    func.enclosing("class") !== undefined || func.type === "method_definition" || func.parent?.kind === "pair",
  isAbstract: usual.never,
  abstractByFailing: true,
  isBuiltConditionally: usual.never,
  isToDo: usual.never,
};

export const suppressions: Suppressions = {
  wholeFile: /^\W*(@ts-nocheck|eslint-disable\s*(\*\/|--|$)|(istanbul|c8|v8) ignore file|biome-ignore-all)/,
  onePlace: /^\W*(?:@ts-ignore|@ts-expect-error|eslint-disable(?:-next-line|-line)?|biome-ignore)\b(.*)/s,
  takesBareReason: (text) => text.includes("@ts-"),
};

/** `const { a } = require("b").c;` */
const REQUIRE = /^[^(]*= require\([^()]*\)[\w.]*;?$/;
const QUOTED_PATH = /["'`]([^"'`\s]*\/[^"'`\s]*)["'`]/g;

const withoutEnding = (file: string) => file.replace(/\.[cm]?[jt]sx?$/, "").replace(/\/(index)?$/, "");

export const imports: Imports = {
  isImport: ({ kind, text }) => kind === "import" || REQUIRE.test(text),
  namesIn: (statement) => new Set([...namesIn(statement)].filter((name) => name !== "require")),
  isRelative: ({ text }) => /["']\./.test(text),
  line: /^\s*(import\b|\/\/)/,
  goesByFolder: (path) => /(^|\/)index\.\w+$/.test(path),
  // The first part of a path that is not relative may be an alias or a package's name.
  loads: (line, { importer, path }) =>
    [...line.matchAll(QUOTED_PATH)].some(([, named = ""]) =>
      named.startsWith(".")
        ? withoutEnding(join(dirname(importer), named)) === withoutEnding(path)
        : `/${withoutEnding(path)}`.endsWith(withoutEnding(named).replace(/^[^/]*/, "")),
    ),
  sharesFolder: false,
};
