import { chmodSync, existsSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { metadataCanMislead, userFolderPath } from "@counterfoil/core/internal";
import { prepareSandbox } from "@counterfoil/exec";
import { expect, it, vi } from "vitest";
import { git, tempFolder, tempRepo, writeFiles } from "#support";
import { withSource } from "../src/index.js";
import { runIn } from "./support.js";

const LONG_AGO = 1_000_000_000;

it("sees every edit of a large project, though it reads only the files that moved", async ({ skip }) => {
  const names = Array.from({ length: 1000 }, (_, at) => `${at % 10}/${at}`);
  const pair = { "left/a": "left", "right/a": "rite" };
  const dir = tempRepo({ ...Object.fromEntries(names.map((name) => [name, "one "])), ...pair });
  skip(metadataCanMislead(dir), "no index is kept on this file system");
  const signs = tempFolder();
  // Each file that git reads passes through this filter.
  git(dir, "config", "filter.note.clean", `echo %f >> ${signs}/read; cat`);
  git(dir, "config", "core.trustctime", "false");
  writeFiles(dir, { ".git/info/attributes": "0/10 filter=note\n" });
  const rewrite = (name, text) => {
    writeFileSync(join(dir, name), text);
    utimesSync(join(dir, name), LONG_AGO, LONG_AGO);
  };
  for (const name of ["0/0", "1/1", "left/a", "right/a"]) utimesSync(join(dir, name), LONG_AGO, LONG_AGO);
  const changed = (options) =>
    withSource({ dir }, async (source) => {
      rmSync(join(signs, "read"), { force: true });
      const changes = await source.changes((await source.commit("HEAD")).tree, await source.workingTree(options));
      return changes.map(({ path, kind }) => `${kind} ${path}`);
    });
  const wasRead = () => existsSync(join(signs, "read"));
  await sleep(4100);
  expect([await changed(), wasRead()]).toEqual([[], true]);
  expect([await changed(), wasRead()]).toEqual([[], false]);
  expect([await changed({ rehash: true }), wasRead()]).toEqual([[], true]);

  const script = `touch ${signs}/started; while [ ! -e ${signs}/edited ]; do sleep .02; done; cat 1/1`;
  const run = runIn(dir, ["sh", "-c", script], { confine: prepareSandbox({ allowWrite: [signs] }) });
  await vi.waitUntil(() => existsSync(join(signs, "started")), 60_000);
  rewrite("1/1", "two ");
  writeFiles(signs, { edited: "" });
  expect((await run).stdout.text).toBe("one ");

  // The same bytes and then others, within one second.
  for (const text of ["one ", "two "]) {
    rewrite("0/0", text);
    expect((await changed()).includes("modified 0/0")).toBe(text === "two ");
  }
  git(dir, "update-index", "--assume-unchanged", "2/2");
  writeFiles(dir, { "2/2": "two ", new: "" });
  chmodSync(join(dir, "3/3"), 0o755);
  rmSync(join(dir, "4/4"));
  for (const [from, to] of [
    ["left", "spare"],
    ["right", "left"],
    ["spare", "right"],
  ])
    renameSync(join(dir, from), join(dir, to));
  const all = [
    ...["modified 0/0", "modified 1/1", "modified 2/2", "mode_changed 3/3", "removed 4/4"],
    ...["modified left/a", "added new", "modified right/a"],
  ];
  expect([await changed(), await changed(), wasRead()]).toEqual([all, all, false]);

  const folder = userFolderPath("cache", "results");
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), "DIRC damaged");
  expect([await changed(), wasRead()]).toEqual([all, true]);
});
