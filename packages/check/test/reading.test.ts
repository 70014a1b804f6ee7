import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseSides } from "../src/reading/change.js";
import { READING_CODES, readChange } from "../src/reading/index.js";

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

async function read(files) {
  const present = files.filter(({ after }) => after !== undefined);
  return readChange({
    files: await Promise.all(files.filter(({ before, after }) => before !== after).map(parseSides)),
    head: {
      paths: async () => present.map(({ path }) => path),
      read: async (path) => present.find((file) => file.path === path)?.after,
      isTest,
    },
  });
}

const asSavedOnWindows = (files) =>
  files.map((file) => ({
    ...file,
    after: file.after?.replaceAll("\n", "\r\n"),
    before: file.before?.replaceAll("\n", "\r\n"),
  }));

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

  test("says nothing of what was already there", async () => {
    for (const [title, files] of casesIn(join(FOLDER, code, "found.txt"))) {
      const settled = files.map((file) => ({ ...file, before: file.after, after: file.after && `${file.after}\n` }));
      expect(await codesOf(settled), title).toEqual([]);
    }
  });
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
  const files = ["A.java", "broken.py", "notes.md"].map((path) => ({ path, after: "def (:\n", isTest: false }));
  expect((await read(files)).limitations).toEqual([
    { code: "no_grammar", message: expect.stringContaining(": .java.") },
    { code: "source_unparsed", message: expect.stringContaining(": broken.py.") },
  ]);
});
