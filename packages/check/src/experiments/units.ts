import { dirname } from "node:path/posix";
import { Units } from "@counterfoil/mutate";
import { languageOf } from "@counterfoil/syntax";
import { type ChangeText, isProduct } from "../reading/change.js";

export { definitionsIn, type Unit, type Units } from "@counterfoil/mutate";

/** The files nearest to the change are searched for what a test runs. */
const MAX_FILES = 400;

/** The product's code at the head. */
export function unitsAround(change: ChangeText): Units {
  return new Units({
    paths: () => nearestFiles(change),
    read: (path) => change.head.read(path),
    parsed: (path) => change.files.find((file) => file.path === path)?.now,
  });
}

async function nearestFiles({ files, head }: ChangeText): Promise<string[]> {
  const folders = [...new Set(files.map(({ path }) => dirname(path)))].slice(0, 50).map((each) => each.split("/"));
  const nearness = (path: string) =>
    files.some((file) => file.path === path)
      ? Number.MAX_SAFE_INTEGER
      : Math.max(...folders.map((parts) => parts.filter((part) => path.split("/").includes(part)).length));
  return (await head.paths())
    .filter((path) => languageOf(path) && isProduct({ path, isTest: head.isTest(path) }))
    .map((path) => ({ path, nearness: nearness(path) }))
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, MAX_FILES)
    .map(({ path }) => path);
}
