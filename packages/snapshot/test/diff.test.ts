import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyEdits, describeTree, sh, tempFolder, treeEdits } from "#support";
import { decodeSnapshot, diffSnapshots, encodeSnapshot, takeSnapshot, treeDigest } from "../src/internal.js";

/** Long enough for the metadata of fresh files to be trusted. */
const settle = () => sleep(70);
const TAG = "Signature: 8a477f597d28d172789f06886806bc55";

async function diffOf(files, script, options = {}) {
  const folder = tempFolder(files);
  const before = await takeSnapshot(folder, options);
  sh(folder, script);
  const diff = diffSnapshots(before, await takeSnapshot(folder, { ...options, previous: before }));
  return { ...diff, lines: diff.changes.map(({ kind, from, path }) => [kind, from, path].filter(Boolean).join(" ")) };
}

function naiveDiff(before, after) {
  const notFolder = (entry) => (entry?.type === "directory" ? null : (entry ?? null));
  const pairs = Object.keys({ ...before, ...after }).map((path) => {
    const bothFolders = before[path]?.type === "directory" && after[path]?.type === "directory";
    return [path, [before[path], after[path]].map((entry) => (bothFolders ? entry : notFolder(entry)))];
  });
  return Object.fromEntries(pairs.filter(([, [a, b]]) => JSON.stringify(a) !== JSON.stringify(b)));
}

function sidesByPath(changes) {
  return Object.fromEntries(
    changes.flatMap(({ path, from, before, after }) =>
      from
        ? [
            [from, [before, null]],
            [path, [null, after]],
          ]
        : [[path, [before, after]]],
    ),
  );
}

it.each([
  ["cold", 100],
  ["warm", 25],
])("the diff of random edits equals a naive one, %s", async (state, numRuns) => {
  const property = fc.asyncProperty(treeEdits, treeEdits, async (first, second) => {
    const folder = tempFolder();
    applyEdits(folder, first);
    if (state === "warm") await settle().then(() => takeSnapshot(folder, { cache: true }));
    const [before, plainBefore] = [await takeSnapshot(folder, { cache: state === "warm" }), describeTree(folder)];
    applyEdits(folder, second);
    const after = await takeSnapshot(folder, state === "warm" ? { previous: before } : {});
    expect(sidesByPath(diffSnapshots(before, after).changes)).toEqual(naiveDiff(plainBefore, describeTree(folder)));
    expect(after.digest).toBe(await treeDigest(folder));
  });
  await fc.assert(property, { numRuns });
});

describe("what is judged", () => {
  it("pairs renames by content, like names first", async () => {
    const { lines } = await diffOf({ "a/x": "same", "a/y": "same" }, "mkdir b c; mv a/y b/y; mv a/x c/x");
    expect(lines).toEqual(["renamed a/y b/y", "renamed a/x c/x"]);
  });

  it("pairs empty files only by name", async () => {
    const { lines } = await diffOf({ "a/x": "", "a/y": "" }, "mkdir b; mv a/y b/y; rm a/x; touch b/z");
    expect(lines).toEqual(["removed a/x", "renamed a/y b/y", "added b/z"]);
  });

  it("sees git's hooks and config, and nothing else of .git", async () => {
    const files = { ".git/config": "", ".git/hooks/a": "", ".git/index": "" };
    const diff = await diffOf(files, "cd .git; for f in config index hooks/a; do echo x >> $f; done");
    expect(diff.lines).toEqual(["modified .git/hooks/a"]);
    expect(diff.noted).toEqual([{ path: ".git/config", reason: "git_config", count: 1 }]);
  });

  it("does not let a tag excuse new hooks", async () => {
    const diff = await diffOf({ ".git/config": "" }, `mkdir .git/hooks; echo '${TAG}' > .git/hooks/CACHEDIR.TAG`);
    expect(diff.lines).toEqual(["added .git/hooks/CACHEDIR.TAG"]);
  });

  it("notes a cache that is changed or removed", async () => {
    const files = { "x/CACHEDIR.TAG": TAG, "y/CACHEDIR.TAG": TAG, "y/old": "", "z/__pycache__/m.pyc": "" };
    const diff = await diffOf(files, "touch x/new; rm -r y; echo 1 > z/__pycache__/m.pyc; mkdir empty");
    expect(diff.changes).toEqual([]);
    expect(diff.noted.map(({ reason, count }) => `${reason} ${count}`)).toEqual([
      "empty_folder 1",
      "tool_cache 1",
      "tool_cache 2",
      "pycache 1",
    ]);
  });

  it("skips node_modules unless it is watched, and names a new one", async () => {
    const script = "mkdir node_modules; touch node_modules/a";
    expect(await diffOf({}, script)).toMatchObject({ lines: [], newSkipped: ["node_modules"] });
    expect((await diffOf({}, script, { watch: ["node_modules"] })).lines).toEqual(["added node_modules/a"]);
  });

  it("keeps the bytes of names that are not UTF-8, and tells two such apart", async () => {
    const { changes } = await diffOf(
      {},
      `mkdir "$(printf '\\377')"; for n in '\\377/a' '\\376'; do echo $n > "$(printf $n)"; done`,
    );
    expect(changes.map(({ path_base64 }) => Buffer.from(path_base64, "base64").toString("hex"))).toEqual([
      "fe",
      "ff2f61",
    ]);
  });
});

describe("the cache", () => {
  it("catches a same-size edit whose mtime was put back", async () => {
    const folder = tempFolder({ a: "one" });
    await settle().then(() => takeSnapshot(folder, { cache: true }));
    const before = await takeSnapshot(folder, { cache: true });
    sh(folder, "touch -r a ../$$.time; printf two > a; touch -r ../$$.time a; rm ../$$.time");
    const { changes } = diffSnapshots(before, await takeSnapshot(folder, { previous: before }));
    expect(changes).toMatchObject([{ path: "a", kind: "modified" }]);
  });

  it("is rebuilt when it is damaged anywhere, cut short, or another folder's", async () => {
    const [folder, other] = [tempFolder({ a: "one" }), tempFolder({ a: "two" })];
    await settle();
    const snapshot = await takeSnapshot(folder, { cache: true });
    const cache = join(process.env.XDG_CACHE_HOME, "counterfoil/snapshots");
    const file = readdirSync(cache)
      .map((name) => join(cache, name))
      .find((each) => readFileSync(each).includes(folder));
    const whole = readFileSync(file);
    expect(decodeSnapshot(whole).digest).toBe(snapshot.digest);
    const flipped = [0, 20, 44, 60, whole.length - 10].map((at) => whole.map((byte, index) => byte ^ (index === at)));
    const foreign = Buffer.concat(encodeSnapshot(await takeSnapshot(other)));
    for (const bytes of [...flipped, whole.subarray(0, -8), Buffer.alloc(0), foreign]) {
      writeFileSync(file, bytes);
      expect(diffSnapshots(snapshot, await takeSnapshot(folder, { cache: true })).changes).toEqual([]);
      expect(decodeSnapshot(readFileSync(file)).root).toBe(folder);
    }
  });
});

it("gives the same answer on several threads", async () => {
  const diff = await diffOf({}, "mkdir a b; seq 9000 | (cd a; xargs touch); echo last > b/z");
  expect(diff.changes).toHaveLength(9001);
  expect(new Set(diff.changes.map(({ after }) => after.digest)).size).toBe(2);
});
