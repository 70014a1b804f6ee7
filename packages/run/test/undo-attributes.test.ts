import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeTree, killAtEvery, lacks, sh, tempFolder } from "#support";
import { pruneCache, runCommand, undoReceipt } from "../src/internal.js";

const watch = async (dir, script) =>
  (await runCommand({ dir, out: tempFolder(), declare: [], undoable: true, command: ["sh", "-ec", script] })).path;

it.skipIf(lacks("setfattr", "--version"))("keeps owners and extended attributes", async () => {
  const dir = tempFolder({ edited: "1", moved: "2", "gone/removed": "3" });
  sh(dir, "chown -R 1234:1234 * || true; setfattr -n user.note -v kept edited moved");
  const attributes = () => sh(dir, "stat -c '%n %u %g %a' * gone/*; getfattr -d edited moved");
  const before = attributes();
  expect(undoReceipt(await watch(dir, "echo 4 > edited; mv moved elsewhere; rm -r gone")).ok).toBe(true);
  expect(attributes()).toBe(before);
});

describe.skipIf(lacks("setfattr", "--version") || lacks("setfacl", "--version"))("what was deleted", () => {
  const everything = (dir) =>
    sh(dir, "find . | LC_ALL=C sort | while read -r f; do stat -c '%u %g %a' $f; getfattr -hd -e hex -m - $f; done");
  const undone = async (files, prepare, work) => {
    const dir = tempFolder(files);
    sh(dir, prepare);
    const before = everything(dir);
    const receipt = await watch(dir, work);
    expect(everything(dir)).not.toBe(before);
    expect(undoReceipt(receipt, { all: true }).findings).toEqual([]);
    expect(everything(dir)).toBe(before);
  };

  it("comes back with its extended attributes, whatever their bytes and its name and mode", () =>
    undone(
      { "sub/a": "1", "read-only": "2", plain: "3" },
      `odd=$(printf 'x\\377'); mkdir empty; touch $odd; setfattr -n user.blank plain
       setfattr -n 'user.a b=c' -v 0x000aff00 sub sub/a empty read-only $odd; chmod 400 read-only`,
      "rm -rf *",
    ));

  it("comes back with its access list, and its group gains nothing by the list's mask", () =>
    undone(
      { "shared/private": "1" },
      "chmod 600 shared/private; setfacl -m u:1234:rw shared/private; setfacl -d -m g:1234:rwx shared",
      "rm -r shared",
    ));

  it("has its own owner and group, and not those of a file with the same bytes, or of its folder", () =>
    undone(
      { a: "twin", b: "twin", "team/c": "twin" },
      "chown 1234:1234 a || true; chgrp 1234 team || true; chmod g+s team",
      "rm a b team/c",
    ));

  it("does not inherit an access list that it never had", () =>
    undone({ "sub/a": "1", b: "2", c: "3" }, "setfacl -d -m u:1234:rwx .", "rm -r sub b; echo 4 > d; mv d c"));

  it("has its attributes again where an editor put a new file in its place", () =>
    undone({ a: "1" }, "setfattr -n user.note -v kept a", "echo 2 > new; mv new a"));
});

it("refuses to split a hard link, and says where the earlier content is", async () => {
  const dir = tempFolder({ a: "earlier" });
  sh(dir, `ln a ${tempFolder()}/a`);
  const { findings } = undoReceipt(await watch(dir, "echo later > a"));
  expect(findings).toMatchObject([{ code: "attributes_not_kept", path: "a" }]);
  expect(readFileSync(/write (.*) into it/.exec(findings[0].message)[1], "utf8")).toBe("earlier");
});

it("names each file that it leaves, when the undo data is gone", async () => {
  const receipt = await watch(tempFolder({ a: "1" }), "echo 2 > a; touch b");
  pruneCache({ days: 0 });
  expect(undoReceipt(receipt).findings.map(({ code, path }) => [code, path])).toEqual([
    ["not_kept", undefined],
    ["not_kept", "a"],
    ["not_kept", "b"],
  ]);
});

it.skipIf(lacks("strace", "-V"))("leaves whole files wherever it is killed, and a second undo finishes", async () => {
  const original = tempFolder({ a: "old", "gone/b": "old b", moved: "moved" });
  sh(original, "chmod 775 gone");
  const before = describeTree(original);
  const receipt = await watch(original, "echo new > a; rm -r gone; mv moved there; touch added");
  const after = describeTree(original);
  const prepare = () => {
    const cwd = tempFolder();
    sh(cwd, `cp -a ${original}/. .`);
    return { cwd, args: ["undo", receipt, "--dir", cwd] };
  };
  const examine = ({ cwd }) => {
    const files = describeTree(cwd);
    for (const path of Object.keys({ ...before, ...after }))
      expect([before[path], after[path]]).toContainEqual(files[path]);
    expect(undoReceipt(receipt, { dir: cwd }).ok).toBe(true);
    expect(describeTree(cwd)).toEqual(before);
  };
  const atDrafts = () => {
    const run = prepare();
    return { ...run, onlyAt: ["a", ".counterfoil-undo/0", ".counterfoil-undo/1"].map((path) => join(run.cwd, path)) };
  };
  expect(killAtEvery(["/^rename", "/^f?chmod", "/^copy_file"], prepare, examine)).toBeGreaterThanOrEqual(8);
  expect(killAtEvery(["write"], atDrafts, examine)).toBeGreaterThanOrEqual(2);
});
