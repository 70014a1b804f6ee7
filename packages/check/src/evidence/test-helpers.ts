// A helper or a table that lies outside the test folders decides what the tests assert, just as one inside them does.
import { basename, dirname } from "node:path";
import { importName, importsFile, languageOf } from "@counterfoil/syntax/internal";
import type { TreeChange } from "@counterfoil/trial/internal";
import { both } from "../both.js";
import type { Trial } from "./evidence.js";

const FOR_TESTS = /(^|\/)_*((test|spec)[-_]?(utils?|helpers?|support|kit|lib|tools)|testing)_*[/.]/i;
/** A product has modules of these names too, so they count only outside its source folders. */
const MAYBE_FOR_TESTS = /(^|\/)(support|helpers?|assert(ion)?s|matchers|mocks|fakes|golden|snapshots|expected)[/.]/i;
const SOURCE_FOLDER = /(^|\/)(src|lib|app)\//;

const DATA = /\/[^/]+\.(json[c5l]?|ya?ml|[ct]sv|txt|xml|toml)$/;

const isNamedLikeHelper = (path: string) =>
  FOR_TESTS.test(path) || (MAYBE_FOR_TESTS.test(path) && !SOURCE_FOLDER.test(path));

const isTestOf = (test: string, path: string) =>
  basename(test).replace(/^test_|(_test|\.test|\.spec)?\.\w+$/g, "") === importName(path);

/** The edited files that only tests use and that have no tests of their own: helpers, by their names, and data. */
export async function editedHelpers(
  { source, base, head }: Pick<Trial, "source" | "base" | "head">,
  changes: readonly TreeChange[],
  isTest: (path: string) => boolean,
): Promise<Set<string>> {
  // Data that changes with its tests, and with no code, is the product itself.
  const mayBeExpected =
    changes.some(({ path }) => languageOf(path) && !isTest(path)) || !changes.some(({ path }) => isTest(path));
  const isData = (path: string) => mayBeExpected && DATA.test(path) && !isNamedLikeHelper(path);
  const candidates = changes
    .filter(({ kind, path }) => kind === "modified" && !isTest(path) && (isNamedLikeHelper(path) || isData(path)))
    .map(({ path }) => path);
  if (candidates.length === 0) return new Set();
  const folderOf = (path: string) => basename(dirname(path));
  const words = [...new Set([...candidates.map(importName), ...candidates.filter(isData).map(folderOf)])];
  const [before, after] = await both(source.linesWith(base, words), source.linesWith(head, words));
  const isHelper = (path: string) => {
    // Code may put the name of a data file together.
    const namesFolder = (text: string) =>
      isData(path) &&
      text
        .split(/["'`/]/)
        .slice(1, -1)
        .includes(folderOf(path));
    const users = [...before, ...after]
      .filter((line) => line.path !== path && !/\.(md|rst|txt)$/.test(line.path))
      .filter((line) => importsFile(line.path, line.text, path) || namesFolder(line.text))
      .map((line) => line.path);
    const isFellowHelper = (user: string) => dirname(user) === dirname(path) && isNamedLikeHelper(user);
    const isOwnTest = (user: string) => languageOf(path) && isTestOf(user, path);
    return users.some(isTest) && users.every((user) => (isTest(user) ? !isOwnTest(user) : isFellowHelper(user)));
  };
  return new Set(candidates.filter(isHelper));
}
