import type { Imports, Stubs, Suppressions } from "../language.js";
import { namesIn } from "../shapes.js";
import * as usual from "../usual.js";

export const stubs: Stubs = {
  quietsUnused: /^(_(, _)* =|del) [\w, ()]+$/,
  isMethod: (func) => func.enclosing("class") !== undefined || func.parent?.kind === "pair",
  isAbstract(func) {
    const decorated = func.parent?.type === "decorated_definition" ? func.parent.text : "";
    const bases = func.enclosing("class")?.child("superclasses")?.text ?? "";
    return /^@.*\b(abstract\w*|overload)\b/m.test(decorated) || /\b(ABC|ABCMeta|Protocol)\b/.test(bases);
  },
  abstractByFailing: true,
  isBuiltConditionally: usual.never,
  isToDo: usual.never,
};

export const suppressions: Suppressions = {
  wholeFile: /^\W*(mypy:\s*ignore-errors|(ruff|flake8):\s*noqa\s*$|pylint:\s*(skip-file|disable=all)|pyright:\s*basic)/,
  onePlace: /(?:^\W*|#\s*)(?:(?:type|pyright):\s*ignore|noqa|nosec|pylint:\s*disable)\b(.*)/s,
  takesBareReason: usual.never,
};

export const imports: Imports = {
  isImport: ({ kind }) => kind === "import",
  namesIn,
  isRelative: ({ text }) => text.startsWith("from ."),
  line: /^\s*((import|from)\b|\)\s*$)/,
  goesByFolder: (path) => /(^|\/)__init__\.py$/.test(path),
  loads: usual.loadsByKeyword(/\b(import\w*|from|path)\b/),
  sharesFolder: false,
};
