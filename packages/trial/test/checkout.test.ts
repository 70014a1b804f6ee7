import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { prepareSandbox } from "@counterfoil/exec";
import { afterEach, describe, expect, it, vi } from "vitest";
import { commit, git, lacks, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { withSource } from "../src/index.js";
import { runIn } from "./support.js";

const printed = async (dir, script, options) => (await runIn(dir, ["sh", "-c", script], options)).stdout.text;

afterEach(() => vi.unstubAllEnvs());

describe("a workspace has the files as a checkout gives them", () => {
  it("through a smudge filter", async () => {
    const dir = tempRepo();
    sh(dir, "git config filter.c.clean base64; git config filter.c.smudge 'base64 -d'");
    commit(dir, { ".gitattributes": "*.txt filter=c", "a.txt": "plain\n" });
    writeFiles(dir, { "new.txt": "too\n" });
    expect(await printed(dir, "cat a.txt new.txt")).toBe("plain\ntoo\n");
  });

  it("with CRLF under core.autocrlf, but for files that the user wrote with LF", async () => {
    const dir = tempFolder();
    git(dir, "clone", "-q", "-c", "core.autocrlf=true", tempRepo({ a: "1\n", b: "1\n" }), ".");
    writeFiles(dir, { b: "2\n", c: "3\n" });
    expect(await printed(dir, "cat a b c | tr '\\r' R")).toBe("1R\n2\n3\n");
  });

  it.skipIf(lacks("git-lfs", "version"))("from Git LFS, where the object is present", async () => {
    const dir = tempRepo();
    git(dir, "lfs", "install", "--local");
    commit(dir, { ".gitattributes": "*.bin filter=lfs -text", "absent.bin": "never fetched" });
    rmSync(join(dir, ".git/lfs/objects"), { recursive: true });
    writeFiles(dir, { "absent.bin": `${git(dir, "show", "HEAD:absent.bin")}\n` });
    commit(dir, { "a.bin": "large" });
    writeFiles(dir, { "new.bin": " and new " });
    expect(await printed(dir, "cat a.bin new.bin; head -c 7 absent.bin")).toBe("large and new version");
  });
});

describe("the index", () => {
  const staged = (dir) =>
    withSource({ dir }, async (source) => String(await source.read(await source.indexTree(), "a")));

  it("gives what is staged, in the index that a hook was given", async () => {
    const dir = tempRepo({ a: "committed" });
    sh(dir, "printf hooked > a; GIT_INDEX_FILE=.git/other git add a; printf staged > a; git add a; printf edited > a");
    const before = readFileSync(join(dir, ".git/index"));
    expect(await staged(dir)).toBe("staged");
    expect(readFileSync(join(dir, ".git/index"))).toEqual(before);
    vi.stubEnv("GIT_INDEX_FILE", ".git/other");
    expect(await staged(dir)).toBe("hooked");
    vi.stubEnv("GIT_INDEX_FILE", join(tempRepo({ a: "another's" }), ".git/index"));
    expect(await staged(dir)).toBe("staged");
  });

  it("is refused while it has a conflict", async () => {
    const dir = tempRepo({ a: "1" });
    git(dir, "branch", "other");
    commit(dir, { a: "2" });
    git(dir, "switch", "-q", "other");
    commit(dir, { a: "3" });
    expect(() => git(dir, "merge", "main")).toThrow();
    await expect(staged(dir)).rejects.toMatchObject({ code: "unmerged_index" });
  });
});

it.each([tempRepo, tempFolder])("opens a tree again from a kept store", async (make) => {
  const [dir, store] = [make({ a: "committed" }), join(tempFolder(), "store")];
  writeFiles(dir, { a: "at the start" });
  const tree = await withSource({ dir, store }, (source) => source.workingTree());
  writeFiles(dir, { a: "at the end" });
  const run = await withSource({ dir, store }, (source) => source.test(tree, { command: ["cat", "a"] }));
  expect(run.stdout.text).toBe("at the start");
});

describe("a setup command", () => {
  function monorepo(files = {}) {
    const dir = tempRepo({ "packages/a/package.json": "{}", ...files });
    writeFiles(dir, {
      "node_modules/.pnpm/linked/index.js": 'module.exports = "linked";',
      "node_modules/top/index.js": 'module.exports = "top";',
      "packages/a/node_modules/own/index.js": 'module.exports = "own";',
    });
    symlinkSync("../../../node_modules/.pnpm/linked", join(dir, "packages/a/node_modules/linked"));
    mkdirSync(join(dir, "node_modules/.bin"));
    sh(dir, "printf '#!/bin/sh\necho tool' > node_modules/.bin/tool; chmod +x node_modules/.bin/tool");
    return dir;
  }
  const REQUIRE = `(cd packages/a; node -p '["top", "own", "linked"].map((name) => require(name)).join()')`;

  it("sees every package's dependencies, and so do the tests after it", async () => {
    const setup = `${REQUIRE} > built; tool >> built; mkdir -p node_modules/.cache`;
    expect(await printed(monorepo(), `cat built; ${REQUIRE}`, { setup })).toBe(
      "top,own,linked\ntool\ntop,own,linked\n",
    );
  });

  it("cannot write to them under an installer that follows links", async () => {
    const dir = monorepo({ "yarn.lock": "" });
    await printed(dir, "true", { setup: "echo replaced > packages/a/node_modules/own/index.js" });
    expect(readFileSync(join(dir, "packages/a/node_modules/own/index.js"), "utf8")).toContain("own");
  });

  it("runs once for each tree", async () => {
    const [dir, log] = [tempRepo({ a: "1" }), tempFolder()];
    const options = {
      command: ["cat", "built"],
      setup: `cat a | tee built >> ${log}/runs`,
      confine: prepareSandbox({ allowWrite: [log] }),
    };
    const seen = await withSource({ dir }, async (source) => {
      const first = await source.workingTree();
      const second = await source.overlay(first, { a: "2" });
      const runs = [];
      for (const tree of [first, first, second, second]) runs.push(await source.test(tree, options));
      return runs.map(({ stdout }) => stdout.text).join("");
    });
    expect([seen, readFileSync(join(log, "runs"), "utf8")]).toEqual(["1122", "12"]);
  });
});
