import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { git, tempRepo, writeFiles } from "#support";
import { formatPatch, parsePatch, touchedPaths } from "../src/index.js";

const SCALE = Number(process.env.COUNTERFOIL_TEST_SCALE ?? 1);
const NAMES = ["a", "b/c", "a b/c d", "café", 'q"uote', "tab\there", "new\nline", "[id]", "back\\slash"];
const LINES = [
  "one",
  "two",
  "three",
  "",
  " ",
  "cr\r",
  "-- a/x",
  "++ b/x",
  "@@ -1 +1 @@",
  "diff --git a/x b/x",
  "\\ x",
  "- ",
  "\xff",
];

const lines = fc.array(fc.constantFrom(...LINES), { maxLength: 14 });
const splice = fc.record({
  at: fc.nat(14),
  drop: fc.nat(2),
  put: fc.array(fc.constantFrom(...LINES), { maxLength: 2 }),
});
const side = fc.record({
  name: fc.option(fc.constantFrom(...NAMES), { freq: 6 }),
  executable: fc.boolean(),
  endsLine: fc.boolean(),
});
const file = fc.record({
  lines,
  splices: fc.array(splice, { maxLength: 3 }),
  before: side,
  after: side,
  moves: fc.boolean(),
});
const flags = fc.tuple(
  fc.constantFrom("-U0", "-U1", "-U3"),
  fc.constantFrom("-M", "--no-renames", "--find-copies-harder"),
);

const run = (dir, args, input) => spawnSync("git", args, { cwd: dir, input, env: { PATH: process.env.PATH } });
const apply = (dir, patch, ...extra) => run(dir, ["apply", "--unidiff-zero", "--whitespace=nowarn", ...extra], patch);

function storeTree(dir, versions) {
  const top = join(dir, "t");
  rmSync(top, { recursive: true, force: true });
  mkdirSync(top);
  for (const { name, lines, endsLine, executable } of versions.filter(({ name }) => name)) {
    writeFiles(top, { [name]: Buffer.from(lines.join("\n") + (endsLine ? "\n" : ""), "latin1") });
    chmodSync(join(top, name), executable ? 0o755 : 0o644);
  }
  git(dir, "--work-tree=t", "add", "-A");
  return git(dir, "write-tree");
}

it("turns git's diff of random edits into a patch that gives the same bytes", () => {
  const dir = tempRepo();
  const property = fc.property(fc.array(file, { minLength: 1, maxLength: 5 }), flags, (files, options) => {
    const before = storeTree(
      dir,
      files.map(({ before, lines }) => ({ ...before, lines })),
    );
    const after = storeTree(
      dir,
      files.map(({ before, after, lines, splices, moves }) => ({
        ...after,
        name: moves ? after.name : before.name,
        lines: splices.reduce((text, { at, drop, put }) => text.toSpliced(at, drop, ...put), lines),
      })),
    );
    fc.pre(before !== after);
    const parsed = parsePatch(run(dir, ["diff", ...options, before, after]).stdout);
    expect(parsed.findings).toEqual([]);
    const changed = git(dir, "diff", "--name-only", "--no-renames", "-z", before, after).split("\0").slice(0, -1);
    expect(touchedPaths(parsed.files)).toEqual(changed.sort());
    git(dir, "read-tree", before);
    expect(apply(dir, formatPatch(parsed.files), "--cached").stderr.toString()).toBe("");
    expect(git(dir, "write-tree")).toBe(after);
  });
  fc.assert(property, { numRuns: 40 * SCALE });
});

const SEED_LINES = `diff --git a/x b/x
index 1111111..2222222 100644
--- a/x
+++ b/x
@@ -1,3 +1,3 @@
 keep
-old
+new

@@ -9 +9,2 @@
--- a/z
+++ b/z
+more
\\ No newline at end of file
--- /dev/null
+++ b/n
@@ -0,0 +1,2 @@
+1
+2
diff --git a/m b/m
old mode 100644
new mode 100755
diff --git a/y "b/caf\\303\\251"
rename from y
rename to "caf\\303\\251"
`.split("\n");

const place = fc.nat(SEED_LINES.length - 1);
const mutation = fc.oneof(
  place.map((at) => (text) => text.toSpliced(at, 1)),
  fc.tuple(place, place).map(
    ([at, from]) =>
      (text) =>
        text.toSpliced(at, 0, SEED_LINES[from]),
  ),
  fc.tuple(place, fc.nat(20), fc.constantFrom(...'019 -+\\"/.@\r\t\0a', "")).map(
    ([at, column, put]) =>
      (text) =>
        text.map((line, index) => (index === at ? line.slice(0, column) + put + line.slice(column + 1) : line)),
  ),
);
const mutated = fc
  .array(mutation, { minLength: 1, maxLength: 4 })
  .map((steps) => steps.reduce((text, step) => step(text), SEED_LINES).join("\n"));

it("reads the canonical form of any mutated patch that it accepts to the same bytes again", () => {
  const property = fc.property(mutated, (text) => {
    const { ok, files } = parsePatch(text);
    if (!ok) return;
    const again = parsePatch(formatPatch(files));
    expect([again.findings, formatPatch(again.files).toString()]).toEqual([[], formatPatch(files).toString()]);
  });
  fc.assert(property, { numRuns: 3000 * SCALE });
});

it("agrees with git on the files and lines of any mutated patch that it accepts", () => {
  const dir = tempRepo();
  const count = (hunks, mark) =>
    hunks.flatMap(({ body }) => body.toString().split("\n")).filter((line) => line[0] === mark).length;
  const property = fc.property(mutated, (text) => {
    const { ok, files } = parsePatch(text);
    fc.pre(ok);
    const ours = files.map(({ path, hunks }) => `${count(hunks, "+")}\t${count(hunks, "-")}\t${path}\0`);
    expect(apply(dir, formatPatch(files), "--numstat", "-z").stdout.toString()).toBe(ours.join(""));
  });
  fc.assert(property, { numRuns: 150 * SCALE });
});
