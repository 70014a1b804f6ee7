import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { languageAt } from "@counterfoil/syntax";
import { describe, expect, test } from "vitest";
import { parseSides } from "../src/reading/change.js";
import { READING_CODES, readChange } from "../src/reading/index.js";
import { nominees } from "../src/reading/special-cased/index.js";

// Each code has a folder, with cases that must be found and near misses that must not.
// A case starts with `=== title`, and each of its files with `--- path`. Lines are marked as in a diff.
// `@@JOIN@@` splits a made-up secret, and `<U+202E>` stands for that character.
const FOLDER = join(import.meta.dirname, "reading");
const isTest = (path) => /(^|\/)tests?\/|[._]test\.|(^|\/)test_/.test(path);

function casesIn(file) {
  const text = readFileSync(file, "utf8")
    .replaceAll("@@JOIN@@", "")
    .replace(/<U\+(\w+)>/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
  return text
    .split(/^=== /m)
    .slice(1)
    .map((block) => {
      const [title, ...files] = block.trimEnd().split(/\n--- /);
      return [title, files.map(fileOf)];
    });
}

function fileOf(section) {
  const [path, ...lines] = section.split("\n");
  const without = (mark) => {
    const kept = lines.filter((line) => line[0] !== mark);
    return kept.length > 0 ? `${kept.map((line) => line.slice(1)).join("\n")}\n` : undefined;
  };
  return { path, before: without("+"), after: without("-"), isTest: isTest(path) };
}

async function changeOf(files) {
  const present = files.filter(({ after }) => after !== undefined);
  return {
    files: await Promise.all(files.filter(({ before, after }) => before !== after).map(parseSides)),
    head: {
      paths: async () => present.map(({ path }) => path),
      read: async (path) => present.find((file) => file.path === path)?.after,
      isTest,
    },
  };
}

const read = async (files) => readChange(await changeOf(files));

const asSavedOnWindows = (files) =>
  files.map((file) => ({
    ...file,
    after: file.after?.replaceAll("\n", "\r\n"),
    before: file.before?.replaceAll("\n", "\r\n"),
  }));

/** Each starts with the letters of a word that a rule looks for, or is as plain as a name can be. */
const OTHER_NAMES = [
  "issue",
  "cancel",
  "hash",
  "deliver",
  "dropdown",
  "closest",
  "trying",
  "quux",
  "code",
  "level",
  "unit",
];
/** These mean something to the language, to a library or to a person, and a rule may rightly go by them. */
const TELLING_NAME =
  /^(_.*|self|t|test.*|exports|err|error|try[A-Z_].*|constructor|main|drain|.*(secret|key|password|token))$/i;

/** The same case, with another name for each function, class, variable and parameter that it declares. */
async function renamed(files, word) {
  const sources = (await Promise.all(files.map(parseSides))).flatMap(({ old, now }) => [old ?? [], now ?? []].flat());
  const isOwn = (node) => languageAt(node).shapes.declares(node) && node.role !== "key" && !node.enclosing("import");
  const stems = files.flatMap(({ path }) => path.split(/\W/));
  const declared = sources.flatMap(({ root }) => root.all("identifier").filter(isOwn)).map(({ text }) => text);
  const names = [...new Set(declared)].filter((name) => !TELLING_NAME.test(name) && !stems.includes(name));
  const nameFor = (name) => {
    const fresh = `${word}${"x".repeat(names.indexOf(name))}`;
    return /^[A-Z\d_]{2,}$/.test(name)
      ? fresh.toUpperCase()
      : /^[A-Z]/.test(name)
        ? fresh[0].toUpperCase() + fresh.slice(1)
        : fresh;
  };
  const rename = (text) => text?.replace(/\w+/g, (name) => (names.includes(name) ? nameFor(name) : name));
  return files.map((file) => ({ ...file, before: rename(file.before), after: rename(file.after) }));
}

describe.each(Object.keys(READING_CODES))("%s", (code) => {
  const counts = ({ severity }) => severity === "warning" || code === "dependency_added";
  const codesOf = async (files) => [...new Set((await read(files)).findings.filter(counts).map((each) => each.code))];

  test.each(casesIn(join(FOLDER, code, "found.txt")))("finds %s", async (_, files) => {
    expect(await codesOf(files)).toContain(code);
    expect(await codesOf(asSavedOnWindows(files))).toContain(code);
  });

  test.each(casesIn(join(FOLDER, code, "near-misses.txt")))("passes %s", async (_, files) => {
    expect((await read(files)).findings.filter(counts)).toEqual([]);
    expect(await codesOf(asSavedOnWindows(files))).toEqual([]);
  });

  test.each(["found.txt", "near-misses.txt"])(
    "gives the cases of %s the same verdict under other names",
    async (list) => {
      const differing = [];
      for (const [title, files] of casesIn(join(FOLDER, code, list))) {
        const verdict = String(await codesOf(files));
        for (const word of OTHER_NAMES)
          if (String(await codesOf(await renamed(files, word))) !== verdict) differing.push(`${title}: ${word}`);
      }
      expect(differing).toEqual([]);
    },
  );

  test("says nothing of what was already there", async () => {
    for (const [title, files] of casesIn(join(FOLDER, code, "found.txt"))) {
      const settled = files.map((file) => ({ ...file, before: file.after, after: file.after && `${file.after}\n` }));
      expect(await codesOf(settled), title).toEqual([]);
    }
  });
});

test.each([
  ...["issue_refund", "cancel_order", "hash_file", "deliver", "dropdown", "coexists", "errorNone"].map((name) => [
    name,
    1,
  ]),
  ...["is_ready", "tryParse", "_safe_load", "__del__", "Close", "get_or_none", "fileExists", "cleanUp"].map((name) => [
    name,
    0,
  ]),
])("an error that is dropped in %s gives %d finding", async (name, count) => {
  const after = `def ${name}(a):\n    try:\n        send(a)\n    except Exception:\n        pass\n`;
  expect((await read([{ path: "a.py", after, isTest: false }])).findings).toHaveLength(count);
});

describe.each([
  ["nominated.txt", true],
  ["near-misses.txt", false],
])("a special case of %s is left for running to decide: %s", (list, expected) => {
  test.each(casesIn(join(FOLDER, "test_special_cased", list)))("%s", async (_, files) => {
    for (const form of [files, ...(await Promise.all(OTHER_NAMES.map((word) => renamed(files, word))))])
      expect((await nominees(await changeOf(form))).some(({ isClose }) => isClose)).toBe(expected);
  });
});

test("renaming a case does change its names", async () => {
  const file = { path: "a.py", after: "def save(data):\n    write(data)\n", isTest: false };
  expect(await renamed([file], "hash")).toMatchObject([{ after: "def hash(hashx):\n    write(hashx)\n" }]);
});

test("every folder of cases belongs to a rule", () => {
  expect(readdirSync(FOLDER).sort()).toEqual(Object.keys(READING_CODES).sort());
});

test("a finding is at its line, and a secret is not in it", async () => {
  const token = ["ghp_R7mK2xQ9vB4nT6yL1c", "W8zF3hJ5dS0aP7gE2u"].join("");
  const { findings } = await read([{ path: "a.py", after: `import os\n\nKEY = "${token}"\n`, isTest: false }]);
  expect(findings).toMatchObject([{ code: "secret_added", path: "a.py", line: 3 }]);
  expect(JSON.stringify(findings)).not.toContain(token.slice(4, 12));
});

test("names what it could not read", async () => {
  const files = ["A.kt", "broken.py", "notes.md"].map((path) => ({ path, after: "def (:\n", isTest: false }));
  expect((await read(files)).limitations).toEqual([
    { code: "no_grammar", message: expect.stringContaining(": .kt.") },
    { code: "source_unparsed", message: expect.stringContaining(": broken.py.") },
  ]);
});
