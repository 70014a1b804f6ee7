import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareSandbox } from "@counterfoil/exec";
import { parsePatch } from "@counterfoil/patch";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { commit, git, lacks, tempFolder, tempRepo, writeFiles } from "#support";
import { withSource } from "../src/index.js";
import { PYTHON, runIn } from "./support.js";

/** What a command prints on the last commit. */
const printedOnCommit = (dir, command, options) =>
  withSource({ dir }, async (source) => {
    const run = await source.test((await source.commit("HEAD")).tree, { command, ...options });
    return (run.stdout.text + run.stderr.text).trim();
  });

describe("trees", () => {
  it("derives trees from a plain folder, with its bytes unconverted", async () => {
    const dir = tempFolder({ ".gitattributes": "* text=auto", a: "1\r\n", b: "" });
    await withSource({ dir }, async (source) => {
      const first = await source.workingTree();
      const second = await source.overlay(first, { b: null, "c/d": Buffer.from([0, 255]) });
      expect(await source.changes(first, second)).toMatchObject([
        { path: "b", kind: "removed" },
        { path: "c/d", kind: "added" },
      ]);
      expect(await source.apply(first, parsePatch(await source.diff(first, second)).files)).toEqual({
        ok: true,
        tree: second,
      });
      const partial = await source.graft(first, second, (path) => path === "b");
      expect((await source.list(partial)).map(({ path }) => path)).toEqual([".gitattributes", "a"]);
      expect(await source.inspect(second, (copy) => readFileSync(join(copy, "a"), "utf8"))).toBe("1\r\n");
    });
    expect(readdirSync(dir).sort()).toEqual([".gitattributes", "a", "b"]);
  });

  it.each(["sha1", "sha256"])("edits a %s tree into the very one that git would write", async (format) => {
    const dir = tempFolder();
    git(dir, "init", "-q", `--object-format=${format}`);
    commit(dir, { "a/a/a": "", "a.b": "", "a-/é": "" });
    const part = fc.constantFrom("a", "a.b", "a-", "a0", "é");
    const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
    const edits = fc.array(fc.tuple(path, fc.boolean()), { maxLength: 8 });
    const empty = git(dir, "rev-parse", "HEAD:a.b").trim();
    await withSource({ dir }, async (source) => {
      const start = (await source.commit("HEAD")).tree;
      const property = fc.asyncProperty(edits, async (steps) => {
        let tree = start;
        for (const [name, isKept] of steps) tree = await source.overlay(tree, { [name]: isKept ? "" : null });
        git(dir, "read-tree", start);
        const input = steps.map(([name, isKept]) => `${isKept ? 100644 : 0} ${empty}\t${name}\0`).join("");
        execFileSync("git", ["update-index", "-z", "--index-info"], { cwd: dir, input });
        expect(tree).toBe(git(dir, "write-tree").trim());
      });
      await fc.assert(property, { numRuns: 40 });
    });
  });

  it("reads a linked worktree of a SHA-256 repository", async () => {
    const [main, linked] = [tempFolder(), join(tempFolder(), "a b")];
    git(main, "init", "-q", "--object-format=sha256");
    commit(main, { a: "committed" });
    git(main, "worktree", "add", "-q", "--detach", linked);
    writeFiles(linked, { a: "edited" });
    expect((await runIn(linked, ["cat", "a"])).stdout.text).toBe("edited");
  });
});

describe("a workspace", () => {
  it("starts each run clean, and is gone afterwards, read-only folders too", async () => {
    const dir = tempRepo({ a: "1", "d/b": "1", c: "1", ".gitignore": "ignored" });
    const vandal =
      "printf 2 > a; rm -r d; ln -s /tmp d; chmod 0 c; mkdir -p ignored/x; touch ignored/x/y ../up; mkfifo f; chmod -R a-w ignored .";
    const listing = "ls -A . ../up; ls -l c | cut -c1-10; cat a d/b";
    let place = "";
    await withSource({ dir }, async (source) => {
      const tree = await source.workingTree();
      const look = async () => (await source.test(tree, { command: ["sh", "-c", listing] })).stdout.text;
      const fresh = await look();
      expect((await source.test(tree, { command: ["sh", "-c", vandal] })).passed).toBe(true);
      expect(await look()).toBe(fresh);
      place = await source.inspect(tree, (copy) => copy);
      await source.test(tree, { command: ["sh", "-c", vandal] });
    });
    expect(existsSync(place)).toBe(false);
  });

  it("gives overlapping runs a folder each", async () => {
    await withSource({ dir: tempFolder({ a: "" }) }, async (source) => {
      const tree = await source.workingTree();
      const runs = await Promise.all([1, 2].map(() => source.test(tree, { command: ["mkdir", "once"] })));
      expect(runs.map(({ passed }) => passed)).toEqual([true, true]);
    });
  });

  it("redirects absolute paths, in arguments and in links", async () => {
    const dir = tempRepo({ a: "committed " });
    symlinkSync(join(dir, "a"), join(dir, "link"));
    commit(dir);
    writeFiles(dir, { a: "edited " });
    expect(await printedOnCommit(dir, ["cat", join(dir, "a"), "link"])).toBe("committed committed");
  });

  it("holds the files of a submodule", async () => {
    const [dir, library] = [tempRepo(), tempRepo({ a: "pinned" })];
    git(dir, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor/library");
    commit(dir);
    commit(join(dir, "vendor/library"), { a: "later" });
    expect(await printedOnCommit(dir, ["cat", "vendor/library/a"])).toBe("pinned");
  });
});

describe("installed dependencies", () => {
  function monorepo() {
    const dir = tempRepo({ "packages/lib/index.js": 'module.exports = "committed";' });
    writeFiles(dir, {
      "packages/lib/index.js": 'module.exports = "edited";',
      "node_modules/plugin/index.js": 'module.exports = require("@own/lib");',
      "node_modules/plugin/package.json": '{"peerDependencies": {"@own/lib": "*"}}',
      "node_modules/tool/index.js": 'module.exports = "tool";',
    });
    mkdirSync(join(dir, "node_modules/@own"));
    symlinkSync("../../packages/lib", join(dir, "node_modules/@own/lib"));
    return dir;
  }

  it("serve Node, with links to the project's packages led into the workspace", async () => {
    const script = '["tool", "@own/lib", "plugin"].map((name) => require(name)).join()';
    expect(await printedOnCommit(monorepo(), ["node", "-p", script])).toBe("tool,committed,committed");
  });

  it("serve a setup command, which cannot remove them", async () => {
    const dir = monorepo();
    const setup = `node -p 'require("tool")' > built; rm -rf node_modules/*`;
    expect(await printedOnCommit(dir, ["cat", "built"], { setup })).toBe("tool");
    expect(existsSync(join(dir, "node_modules/tool/index.js"))).toBe(true);
  });

  it.skipIf(lacks(PYTHON, "--version"))(
    "are spared an install into the Python environment that is active",
    async () => {
      const dir = tempRepo({ a: "" });
      execFileSync(PYTHON, ["-m", "venv", "--without-pip", join(dir, ".venv")]);
      const env = { VIRTUAL_ENV: join(dir, ".venv"), PATH: `${dir}/.venv/bin:${process.env.PATH}` };
      const setup = `echo 'print(1)' > "$(python -c 'import site; print(site.getsitepackages()[0])')/added.py"`;
      expect(await printedOnCommit(dir, ["python", "-m", "added"], { env, setup })).toBe("1");
      expect(readdirSync(join(dir, ".venv/lib"), { recursive: true }).join()).not.toContain("added");
    },
  );

  const FINDER = (dir) => `import sys
from importlib.util import spec_from_file_location
class Finder:
    find_spec = staticmethod(lambda name, *_: spec_from_file_location(name, "${dir}/src/own/__init__.py") if name == "own" else None)
sys.meta_path.append(Finder)`;

  it.skipIf(lacks(PYTHON, "--version")).each([
    ["a path", (dir) => ({ "own.pth": `${dir}/src` })],
    ["a finder", (dir) => ({ "own.pth": "import own_finder", "own_finder.py": FINDER(dir) })],
  ])("serve Python, with an editable install by %s led into the workspace", async (_, install) => {
    const dir = tempRepo({ "src/own/__init__.py": "", "src/own/part.py": "state = 'committed'" });
    execFileSync(PYTHON, ["-m", "venv", "--without-pip", join(dir, ".venv")]);
    const [version] = readdirSync(join(dir, ".venv/lib"));
    writeFiles(join(dir, ".venv/lib", version, "site-packages"), { ...install(dir), "tool.py": "" });
    writeFiles(dir, { "src/own/part.py": "state = 'edited'" });
    const script = "import tool, own.part; print(own.part.state)";
    writeFileSync(join(dir, ".venv/bin/script"), `#!${dir}/.venv/bin/python -I\n${script}`, { mode: 0o755 });
    for (const command of [["python", "-c", script], [".venv/bin/python", "-I", "-c", script], [".venv/bin/script"]]) {
      expect(await printedOnCommit(dir, command)).toBe("committed");
    }
  });
});

it("shows each of a series of random trees exactly, over any working tree", async () => {
  const name = fc
    .array(fc.constantFrom("a", "b", "é c"), { minLength: 1, maxLength: 3 })
    .map((steps) => steps.join("/"));
  const isFlat = (files) => !Object.keys(files).some((one, _, all) => all.some((other) => other.startsWith(`${one}/`)));
  const tree = fc.dictionary(name, fc.constantFrom("1", "2"), { maxKeys: 4 }).filter(isFlat);
  const look = [
    "sh",
    "-c",
    "find . -name .git -prune -o -type f -exec grep -H . {} + -o -empty ! -name . -print | LC_ALL=C sort",
  ];
  await fc.assert(
    fc.asyncProperty(tree, fc.array(tree, { minLength: 3, maxLength: 3 }), (own, others) =>
      withSource({ dir: tempFolder(own) }, async (source) => {
        const empty = await source.overlay(
          await source.workingTree(),
          Object.fromEntries(Object.keys(own).map((path) => [path, null])),
        );
        for (const files of [...others, own]) {
          const { stdout } = await source.test(await source.overlay(empty, files), { command: look });
          expect(stdout.text).toBe(
            Object.entries(files)
              .map(([path, text]) => `./${path}:${text}\n`)
              .sort()
              .join(""),
          );
        }
      }),
    ),
    { numRuns: 12 },
  );
});

it("runs again, on the tree that was asked for, if the user edits the project meanwhile", async () => {
  const [dir, signs] = [tempRepo({ a: "first " }), tempFolder()];
  const script = `touch ${signs}/started; while [ ! -e ${signs}/edited ]; do sleep .02; done; cat *`;
  const run = runIn(dir, ["sh", "-c", script], { confine: prepareSandbox({ allowWrite: [signs] }) });
  await vi.waitUntil(() => existsSync(join(signs, "started")), 60_000);
  writeFiles(dir, { a: "second ", b: "new" });
  writeFiles(signs, { edited: "" });
  expect((await run).stdout.text).toBe("first ");
});
