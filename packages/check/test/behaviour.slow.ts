// Both versions of a function, called with inputs that no test has.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacks, lacksOverlay, lastingFile, lastingFolder, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check } from "./support.js";

const PYTEST = ["python3", "-m", "pytest", "-q"];
const found = ({ findings }) => findings.filter(({ code }) => code === "behaviour_changed");

/** `edit` turns each of the files into its new text. */
async function compare(files, edit, command, options) {
  const dir = installRunners(tempRepo({ ".gitignore": "node_modules\n__pycache__\n", ...files }));
  writeFiles(dir, Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)])));
  return { dir, receipt: await check(dir, { command, mutate: 120, allowWrite: [], ...options }) };
}
const replacing =
  (...pairs) =>
  (text) =>
    pairs.reduce((all, [from, to]) => all.replace(from, to), text);

const SLUG =
  'function tidy(text) {\n  return text.replace(/-+/g, "-");\n}\nconst slug = (title) => tidy(title.toLowerCase());\n';
const SLUG_PY = 'import re\n\nRUNS = re.compile("-+")\n\n\ndef slug(title):\n    return RUNS.sub("-", title.lower())\n';
const [REQUIRED, IMPORTED] = ['const { slug } = require("../lib.js");\n', 'import { slug } from "../lib";\n'];
const ASSERTED = 'require("node:assert").equal(slug("Old-Town"), "old-town")';
const PROJECTS = {
  mocha: [
    ["node_modules/.bin/mocha"],
    { "lib.js": `${SLUG}exports.slug = slug;\n`, "test/lib.js": `${REQUIRED}it("slug", () => ${ASSERTED});\n` },
  ],
  jest: [
    ["node_modules/.bin/jest"],
    {
      "package.json": "{}",
      "lib.js": `${SLUG}module.exports = { slug };\n`,
      "test/lib.test.js": `${REQUIRED}test("slug", () => ${ASSERTED});\n`,
    },
  ],
  vitest: [
    ["node_modules/.bin/vitest", "run"],
    {
      "package.json": '{"type": "module"}',
      "lib.ts": `${SLUG.replace("(title)", "(title: string): string")}export { slug };\n`,
      "test/lib.test.ts": `import { expect, test } from "vitest";\n${IMPORTED}test("slug", () => expect(slug("Old-Town")).toBe("old-town"));\n`,
    },
  ],
  pytest: [
    PYTEST,
    {
      "lib.py": SLUG_PY,
      "test_lib.py": 'from lib import slug\n\n\ndef test_slug():\n    assert slug("Old-Town") == "old-town"\n',
    },
  ],
};

describe.skipIf(lacksOverlay() || lacks("python3", "-m", "pytest", "--version"))("behaviour", () => {
  test.each(Object.entries(PROJECTS))(
    "under %s, an edge case is shown, with a test that pins it",
    async (_, [command, files]) => {
      const { dir, receipt } = await compare(files, replacing(["-+", "-"]), command);
      expect(found(receipt)).toMatchObject([
        { severity: "warning", message: 'slug("--") returned "-", and now returns "--". No test shows this' },
      ]);
      const { inputs, differences } = receipt.extensions.behaviour;
      expect(inputs).toBeGreaterThan(100);
      writeFiles(dir, { [differences[0].test.path]: differences[0].test.text });
      const run = () =>
        spawnSync(command[0], command.slice(1), { cwd: dir, env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" } })
          .status;
      expect(run()).toBe(1);
      writeFiles(dir, files);
      expect(run()).toBe(0);
    },
  );

  test("time, chance, addresses, sets, errors and leniency are no differences, and nothing real is touched", async () => {
    const victim = lastingFile();
    const kept = readFileSync(victim, "utf8");
    const lib = `import os, random, time

def stamp(n):
    return [n, time.time()]
def coin(n):
    return os.urandom(1)[0] % 2 + n
def roll(n):
    return random.choice([0, 1]) + n
def where(n):
    return repr(object()) * (n > 0)
def letters(text):
    return sorted(set(text[:2]))
def positive(n):
    if n < 0:
        raise ValueError("negative")
    if n > 50:
        raise ValueError("large")
    return n
def spin(n):
    while n != 0:
        n -= 1
    return n
def remove(path):
    if path.endswith("!"):
        return
    os.remove(path.rstrip("?"))
def idle(n):
    return n
`;
    const tests = `from lib import *
def test_all():
    assert stamp(1) and coin(1) and roll(1) and where(1) and letters("a") and positive(1) and spin(2) == 0
    remove(${JSON.stringify(`${victim}!`)})
`;
    const edit = replacing(
      ["[n, time.time()]", "[n] + [time.time()]"],
      ["os.urandom(1)[0] % 2", "os.urandom(2)[1] % 2"],
      ["random.choice([0, 1])", "random.randrange(2)"],
      ["repr(object()) * (n > 0)", "(n > 0) * repr(object())"],
      ["sorted(set(", "list(set("],
      ['"negative"', '"below zero"'],
      ["n > 50", "n > 500"],
      ["n -= 1", "n = n - 1"],
      ['path.endswith("!")', 'path[-1:] == "!"'],
      ["idle(n):\n    return n", "idle(n):\n    return n + 1"],
    );
    const { receipt } = await compare({ "lib.py": lib, "test_lib.py": tests }, edit, PYTEST);
    expect(found(receipt)).toEqual([]);
    const { functions } = receipt.extensions.behaviour;
    expect(functions.filter(({ inputs }) => inputs > 0).map(({ name }) => name)).toEqual(
      expect.arrayContaining(["stamp", "coin", "where", "letters", "positive", "remove"]),
    );
    expect(functions.at(-1)).toMatchObject({ name: "idle", reason: "no test was seen to call it" });
    expect(readFileSync(victim, "utf8")).toBe(kept);
  });

  test("each cause is shown once: an effect, an error, a method and a fix with its test", async () => {
    const lib = `exports.top = (scores) => [...scores].sort((a, b) => b - a)[0];
exports.initial = async (name) => name.charAt(0).toUpperCase();
exports.half = (n) => Math.floor(n / 2);
exports.Tab = class Tab {
  constructor() {
    this.total = 0;
  }
  add(cents) {
    if (cents > 0) this.total += cents;
  }
};
`;
    const tests = `const { equal } = require("node:assert");
const lib = require("../lib.js");
require("node:test")("old", async () => {
  const tab = new lib.Tab();
  tab.add(5);
  equal([lib.top([3, 2]), await lib.initial("ann"), lib.half(4), tab.total].join(), "3,A,2,5");
});
`;
    const edit = replacing(
      ["[...scores]", "scores"],
      ["name.charAt(0)", "name[0]"],
      ["if (cents > 0) ", ""],
      ["Math.floor", "Math.ceil"],
      ['"3,A,2,5");\n});\n', '$&require("node:test")("new", () => equal(lib.half(5), 3));\n'],
    );
    const { receipt } = await compare({ "lib.js": lib, "test/lib.js": tests }, edit, ["node", "--test"]);
    const shown = found(receipt).sort((a, b) => a.line - b.line);
    expect(shown.map(({ severity, line, message }) => `${severity} ${line} ${message}`)).toEqual([
      expect.stringMatching(/^warning 1 top\(\[\d, \d\]\) left scores as .* and now leaves scores as /),
      expect.stringMatching(/^warning 2 initial\(""\) returned "", and now throws TypeError/),
      "info 3 half(5) returned 2, and now returns 3. test/lib.js::new reaches the same lines",
      expect.stringMatching(
        /^warning 9 <Tab>\.add\(-\d\), with the objects that test\/lib.js::old builds, left this.total as 0/,
      ),
    ]);
  });

  test("a fault that needs an option and an awkward text at once is shown, through the object's own conversion", async () => {
    const lib = `class Pair:
    def __init__(self, text):
        self._text = text
    def as_string(self):
        return self._text

def pair(key, value, plus=False, bare=False):
    finish = lambda text: text.replace("&", "+") if plus else text
    if bare:
        return Pair(finish(key))
    return Pair(finish(key + "=" + value))
`;
    const tests = `from lib import pair
def test_all():
    assert pair("k", "v", bare=True).as_string() == "k"
    assert pair("k", "v", plus=True).as_string() == "k=v"
`;
    const edit = replacing(["Pair(finish(key))", "Pair(key)"]);
    const { receipt } = await compare({ "lib.py": lib, "test_lib.py": tests }, edit, PYTEST);
    expect(found(receipt).map(({ message }) => message)).toEqual([
      expect.stringMatching(/^pair\("&", .*plus=True.* whose as_string\(\) is "\+", and now .* is "&"/),
    ]);
  });

  test("no input is made up where it could reach real files", async () => {
    const [command, files] = PROJECTS.mocha;
    const { receipt } = await compare(files, replacing(["-+", "-"]), command, { allowWrite: [lastingFolder()] });
    expect(found(receipt)).toEqual([]);
    expect(receipt.limitations.map(({ code }) => code)).toContain("behaviour_not_compared");
  });
});
