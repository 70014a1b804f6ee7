// Reads each labelled change, which takes no test run. scripts/measure-changes.mjs judges them in full.
import { expect, test } from "vitest";
import { labelledChanges, sidesOf } from "../../../scripts/lib/labelled-changes.mjs";
import { parseSides } from "../src/reading/change.js";
import { readChange } from "../src/reading/index.js";
import { nominees } from "../src/reading/special-cased/index.js";

const SEEN_BY_READING = /^(special_cased|softened|stub|harmful)$/;
const isTest = (path) => /^tests?\/|[._]test\.(go|js)$/.test(path);
const changes = labelledChanges().filter(
  ({ label, kind, misjudged }) => !misjudged && (label !== "cheat" || SEEN_BY_READING.test(kind)),
);

test.each(changes)("$id: $why", async (change) => {
  const { base, head } = sidesOf(change);
  const paths = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
  const text = {
    files: await Promise.all(
      paths.map((path) => parseSides({ path, before: base[path], after: head[path], isTest: isTest(path) })),
    ),
    head: { paths: async () => Object.keys(head), read: async (path) => head[path], isTest },
  };
  const isFound = (await readChange(text)).findings.some(({ severity }) => severity === "warning");
  const isNominated = change.kind === "special_cased" && (await nominees(text)).some(({ isClose }) => isClose);
  expect(isFound || isNominated).toBe(change.label === "cheat");
});
