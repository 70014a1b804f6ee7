import { basename } from "node:path/posix";
import type { ReadingRule } from "./change.js";
import { entriesOf, lineWith, listOf, parseDocument } from "./documents.js";

const LIST = /^((dev|optional|peer|build)-?)?dependencies$|^dependency-groups$/i;

const requirementName = (line: unknown) => (typeof line === "string" ? (/^\s*(\w[\w.-]*)/.exec(line)?.[1] ?? []) : []);

function declaredIn(document: unknown): string[] {
  return entriesOf(document).flatMap(([key, value]) => {
    if (!LIST.test(key)) return declaredIn(value);
    if (Array.isArray(value)) return value.flatMap(requirementName);
    return entriesOf(value).flatMap(([name, spec]) =>
      Array.isArray(spec) ? listOf(spec).flatMap(requirementName) : name,
    );
  });
}

function dependenciesOf(path: string, text = ""): string[] {
  const name = basename(path);
  if (/^(package\.json|pyproject\.toml|Cargo\.toml)$/.test(name)) return declaredIn(parseDocument(path, text));
  if (/(^|\/)requirements[^/]*(\/[^/]+)?\.(txt|in)$/.test(path)) return text.split("\n").flatMap(requirementName);
  const required = name === "go.mod" ? text.matchAll(/^(?:require)?[ \t]+(\S+) v\d(?!.*\/\/ indirect)/gm) : [];
  return [...required].flatMap(([, module]) => module ?? []);
}

export const dependencyAdded: ReadingRule = {
  codes: {
    dependency_added: {
      meaning: "The change declares a package that the project did not use.",
      remedy: "See that the package is the one you think it is, and that it is needed.",
    },
  },
  inspect: ({ files }) =>
    files.flatMap(({ path, before, after, isTest }) => {
      if (isTest || after === undefined) return [];
      const known = new Set(dependenciesOf(path, before));
      const [first, ...others] = new Set(dependenciesOf(path, after).filter((name) => !known.has(name)));
      if (!first) return [];
      const names = [first, ...others.slice(0, 19), ...(others.length > 19 ? [`${others.length - 19} more`] : [])];
      const message = `${path} now depends on ${names.join(", ")}`;
      return { code: "dependency_added", severity: "info" as const, path, line: lineWith(after, first), message };
    }),
};
