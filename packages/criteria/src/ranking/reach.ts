// The product's code that a test leads to. It is followed by name, so that proposing links runs nothing.
import { groupBy } from "@counterfoil/core/internal";
import { isOwnCode } from "@counterfoil/mutate/internal";
import { languageOf, nameOf } from "@counterfoil/syntax";
import type { ProjectFiles, WrittenTest } from "../tests.js";

const namesIn = (text = "") => [...new Set(text.match(/[\p{L}\d_$]+/gu))];

/** For a test: the functions that it names, their files, and the functions that those name. */
export async function reachFinder(project: ProjectFiles): Promise<(test: WrittenTest) => string> {
  const functions: { name: string; path: string; uses: string[] }[] = [];
  for (const path of project.paths.filter((each) => languageOf(each) && !project.isTest(each) && isOwnCode(each))) {
    const source = await project.parse(path);
    for (const node of source?.root.all("function") ?? []) {
      const name = nameOf(node);
      if (name && !source?.isTestOnly(node)) functions.push({ name, path, uses: namesIn(node.text) });
    }
  }
  const byName = groupBy(functions, ({ name }) => name);
  // A name that several functions have leads nowhere for sure.
  const named = (name: string) => (byName.get(name)?.length === 1 ? (byName.get(name) ?? []) : []);
  return ({ definition }) =>
    namesIn(definition.nodes.at(-1)?.text)
      .flatMap(named)
      .flatMap(({ name, path, uses }) => [path, name, ...uses.filter((each) => byName.has(each))])
      .join("\n");
}
