// The packages that a manifest asks for.
import { basename } from "node:path/posix";
import { isJsonObject } from "@counterfoil/core/internal";
import { entriesOf, parseDocument, valueAt } from "../reading/documents.js";

export type Ecosystem = "node" | "python" | "cargo" | "go";

export interface Requirement {
  name: string;
  /** The versions that will do, as written. */
  spec: string;
  /** The keys that lead to its list, joined by dots. Empty in a file that is one list. */
  list: string;
  /** It is wanted only on some systems, or only if it can be had. */
  conditional: boolean;
}

const LIST = /^((dev|optional|peer|build)-?)?dependencies$|^dependency-groups$|^(dev-)?packages$/i;

/** A line such as `requests[socks] >= 2 ; python_version < "3.9"`, as PEP 508 has it. */
const PYTHON_REQUIREMENT =
  /^\s*(\w[\w.-]*)\s*(?:\[[^\]]*\])?\s*(?=[(<>=!~@;#\\]|--|$)([^;#\\]*?)\s*(?:(;)|[#\\]|\s--|$)/;

export function pythonRequirement(line: unknown, list = ""): Requirement[] {
  const [, name, spec = "", marker] = (typeof line === "string" && PYTHON_REQUIREMENT.exec(line)) || [];
  return name ? [{ name, spec: spec.replace(/[()\s]/g, ""), list, conditional: marker !== undefined }] : [];
}

function requirementsIn(value: unknown, list: string): Requirement[] {
  if (Array.isArray(value)) return value.flatMap((line) => pythonRequirement(line, list));
  return entriesOf(value).flatMap(([name, spec]) => {
    if (Array.isArray(spec) && !spec.some((each) => valueAt(each, "version")))
      return requirementsIn(spec, `${list}.${name}`);
    const version = isJsonObject(spec) ? spec.version : spec;
    const conditional =
      /(optional|peer)Dependencies$/.test(list) ||
      Array.isArray(spec) ||
      entriesOf(spec).some(([key]) => /^(optional|markers|python|platform|sys_platform)$/.test(key));
    return { name, spec: typeof version === "string" ? version : "", list, conditional };
  });
}

function listsIn(document: unknown, isList: (key: string) => boolean, keys: string[] = []): Requirement[] {
  return entriesOf(document).flatMap(([key, value]) =>
    isList(key) ? requirementsIn(value, [...keys, key].join(".")) : listsIn(value, isList, [...keys, key]),
  );
}

export function ecosystemOfManifest(path: string): Ecosystem | undefined {
  const name = basename(path);
  if (name === "package.json") return "node";
  if (name === "Cargo.toml") return "cargo";
  if (name === "go.mod") return "go";
  const isList = /(^|[/_-])requirements[^/]*(\/[^/]+)?\.(txt|in)$/.test(path);
  return isList || /^(pyproject\.toml|Pipfile|setup\.cfg)$/.test(name) ? "python" : undefined;
}

/** None for a file that is no manifest, or does not parse. */
export function declaredIn(path: string, text = ""): Requirement[] {
  const name = basename(path);
  if (!ecosystemOfManifest(path)) return [];
  if (name === "go.mod") {
    const required = text.matchAll(/^(?:require)?[ \t]+(\S+) (v\d\S*)(?!.*\/\/ indirect)/gm);
    return [...required].map(([, name = "", spec = ""]) => ({ name, spec, list: "", conditional: false }));
  }
  if (/\.(txt|in)$/.test(name)) return text.split(/\r?\n/).flatMap((line) => pythonRequirement(line));
  const document = parseDocument(path, text);
  if (name === "setup.cfg") {
    const lines = String(valueAt(document, "options", "install_requires") ?? "").split(/, (?=[A-Za-z])/);
    return lines.flatMap((line) => pythonRequirement(line.replace(/^, /, ""), "options.install_requires"));
  }
  // Only in a Pipfile does `packages` list other people's.
  const all = listsIn(document, (key) => LIST.test(key) && key.endsWith("packages") === (name === "Pipfile"));
  return all.filter((each) => !(each.name === "python" && each.list.startsWith("tool.poetry")));
}
