import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cliPath, commit, counterfoil, describeTree, killAtEvery, lacks, sh, tempFolder, tempRepo } from "#support";
import { packProposal, recoverPromotion, tryProposal } from "../src/index.js";
import { add, edit, envelopeOf, remove } from "./support.js";

function documents(patch, test_command = "true") {
  const envelope = JSON.stringify(
    envelopeOf({ allowlist: ["**"], test_command, constraints: { must_not_touch: [".env"] } }),
  );
  return { envelope, proposal: JSON.stringify(packProposal(envelope, patch).value) };
}

const promote = async (dir, patch, command, more) =>
  (await tryProposal({ ...documents(patch, command), dir, out: tempFolder(), promote: true, ...more })).receipt;
const refusals = ({ findings }) => findings.filter(({ severity }) => severity === "error").map(({ code }) => code);
const read = (dir, path) => readFileSync(join(dir, path), "utf8");
const rename = (from, to) =>
  `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;

describe("content that a filter strips", () => {
  function notebook(content) {
    const dir = tempRepo();
    sh(dir, "git config filter.strip.clean 'sed /^OUTPUT/d'; git config filter.strip.smudge cat");
    commit(dir, { ".gitattributes": "n filter=strip", n: content, other: "old\n" });
    return dir;
  }

  it.each([edit("n"), remove("n"), rename("n", "m")])("is never lost: %j", async (patch) => {
    const dir = notebook("old\nOUTPUT hours of work\n");
    const receipt = await promote(dir, edit("other") + patch);
    expect([receipt.promoted, refusals(receipt)]).toEqual([false, ["content_not_tried"]]);
    expect(receipt.findings.at(-1).message).toMatch(/as they were \(.*n, other\)/);
    expect([read(dir, "n"), read(dir, "other")]).toEqual(["old\nOUTPUT hours of work\n", "old\n"]);
  });

  it("is not lost if it comes during the trial", async () => {
    const dir = notebook("old\n");
    const onProgress = (role) => role === "head" && sh(dir, "echo OUTPUT >> n");
    expect((await promote(dir, edit("n"), "true", { onProgress })).promoted).toBe(false);
    expect(read(dir, "n")).toMatch(/^old\nOUTPUT/);
  });

  it("stays through a change of mode", async () => {
    const dir = notebook("old\nOUTPUT\n");
    expect((await promote(dir, "diff --git a/n b/n\nold mode 100644\nnew mode 100755\n")).promoted).toBe(true);
    expect([read(dir, "n"), statSync(join(dir, "n")).mode & 0o100]).toEqual(["old\nOUTPUT\n", 0o100]);
  });
});

it.skipIf(lacks("setfacl", "--version") || lacks("setfattr", "--version"))(
  "keeps the owner, mode, access list and extended attributes, also through a rename",
  async () => {
    const dir = tempFolder({ a: "old\n", b: "moved\n" });
    sh(dir, "chown 1234:1234 a b || true; chmod 2750 a b; setfacl -m u:4321:r a b; setfattr -n user.note -v kept a b");
    const attributes = (path) =>
      sh(dir, `stat -c '%u %g %a' ${path}; getfacl -cn ${path}; getfattr -d ${path} | tail -n +2`);
    const before = attributes("a");
    expect((await promote(dir, edit("a") + rename("b", "c/d"))).promoted).toBe(true);
    expect([attributes("a"), attributes("c/d"), read(dir, "a")]).toEqual([before, before, "new\n"]);
  },
);

it("refuses to split a hard link", async () => {
  const dir = tempFolder({ a: "old\n" });
  sh(dir, `ln a ${tempFolder()}/a`);
  expect(refusals(await promote(dir, edit("a")))).toEqual(["attributes_not_kept"]);
  expect(sh(dir, "ls -A; cat a")).toBe("a\nold\n");
});

it("does not put a file in place of a folder that holds an ignored one", async () => {
  const dir = tempRepo({ ".gitignore": "local\n", "d/a": "old\n", "d/local": "mine" });
  expect(refusals(await promote(dir, remove("d/a") + add("d")))).toEqual(["path_occupied"]);
});

it("moves nothing for a plan that it did not write", async () => {
  const plan = { identity: "1", folders: [], steps: [{ path: "planted", before: "0", after: null }] };
  const dir = tempFolder({ ".counterfoil-promote/plan.json": JSON.stringify(plan), ".counterfoil-promote/old-0": "" });
  await expect(recoverPromotion(dir)).rejects.toMatchObject({ code: "promotion_incomplete" });
  expect(existsSync(join(dir, "planted"))).toBe(false);
});

it.skipIf(lacks("strace", "-V"))("leaves whole files wherever it is killed, and the next command reverses it", () => {
  const FILES = { a: "old\n", b: "old\n", "c/d": "old\n" };
  const patch = edit("a") + remove("b") + add("b/new") + remove("c/d") + add("c");
  const sent = tempFolder(documents(patch));
  const args = ["proposal", "try", join(sent, "envelope"), join(sent, "proposal"), "--promote", "--out", sent];
  const prepare = () => {
    const cwd = tempFolder(FILES);
    const staged = ["0", "1", "2", "plan.json", "plan.json.draft"].map((name) => `.counterfoil-promote/${name}`);
    return { cwd, args, onlyAt: [...staged, "a", "b", "c", "c/d"].map((path) => join(cwd, path)) };
  };
  const [untouched, promoted] = [prepare().cwd, prepare().cwd];
  counterfoil(args, { cwd: promoted });
  const [before, after] = [describeTree(untouched), describeTree(promoted)];
  expect(after).not.toEqual(before);

  const kills = killAtEvery(["write", "/^rename", "/^(link|unlink)"], prepare, ({ cwd }) => {
    const files = describeTree(cwd);
    expect([before.a, after.a]).toContainEqual(files.a);
    for (const path of ["b", "b/new", "c", "c/d"])
      expect([before[path], after[path], undefined]).toContainEqual(files[path]);
    counterfoil(["schema", "run.v1"], { cwd });
    expect([before, after]).toContainEqual(describeTree(cwd));
  });
  expect(kills).toBeGreaterThanOrEqual(10);
});

it.skipIf(lacks("busybox", "true") || lacks("bwrap", "--dev-bind", "/", "/", "true"))(
  "replaces no file where cp is BusyBox's, which would lose its extended attributes",
  () => {
    const [dir, given] = [tempRepo({ a: "old\n" }), tempFolder(documents(edit("a")))];
    const cli = `bwrap --dev-bind / / --ro-bind "$(command -v busybox)" /usr/bin/cp "${process.execPath}" "${cliPath}"`;
    const printed = sh(
      dir,
      `${cli} proposal try ${given}/envelope ${given}/proposal --promote --out ${tempFolder()} 2>&1 || true`,
    );
    expect([printed, read(dir, "a")]).toEqual([expect.stringContaining("install coreutils"), "old\n"]);
  },
);
