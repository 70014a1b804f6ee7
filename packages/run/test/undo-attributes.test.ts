import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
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
