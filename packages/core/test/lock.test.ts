import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { tempFolder } from "#support";
import { withLock } from "../src/internal.js";

it("lets one in at a time, also when all find a dead owner's lock", async () => {
  const folder = tempFolder();
  const path = join(folder, "lock");
  const ours = await withLock(path, () => readFileSync(path, "utf8"));
  writeFileSync(path, ours.replace(/^\d+/, String(spawnSync("true").pid)));
  let total = 0;
  const increment = async () => {
    const seen = total;
    await sleep(2);
    total = seen + 1;
  };
  await Promise.all(Array.from({ length: 10 }, () => withLock(path, increment)));
  expect(total).toBe(10);
  expect(readdirSync(folder)).toEqual([]);
});

it("takes over an old lock from another machine, and lets go after an error", async () => {
  const folder = tempFolder({ lock: "1 1 elsewhere" });
  utimesSync(join(folder, "lock"), 0, 0);
  await expect(withLock(join(folder, "lock"), () => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
  expect(readdirSync(folder)).toEqual([]);
});
