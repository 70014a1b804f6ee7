import { declaredIn } from "../dependencies/declared.js";
import type { ReadingRule } from "./change.js";
import { lineWith } from "./documents.js";

const dependenciesOf = (path: string, text?: string) => declaredIn(path, text).map(({ name }) => name);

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
