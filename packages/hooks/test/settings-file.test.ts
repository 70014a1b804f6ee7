import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { killAtEvery, lacks, sh, tempFolder } from "#support";
import { installHooks, uninstallHooks } from "../src/index.js";

const FILE = ".claude/settings.json";
const MINE = '{\n  "model": "mine"\n}\n';
const install = (dir) => installHooks("claude", { dir, command: "counterfoil" });

it.skipIf(lacks("setfattr", "--version"))("keeps the settings file's owner, mode and extended attributes", () => {
  const dir = tempFolder({ [FILE]: MINE });
  sh(dir, `chmod 640 ${FILE}; setfattr -n user.note -v kept ${FILE}; chown 1234:1234 ${FILE} || true`);
  const { uid, gid, mode } = statSync(join(dir, FILE));
  expect(install(dir).changed).toBe(true);
  expect(statSync(join(dir, FILE))).toMatchObject({ uid, gid, mode });
  expect(sh(dir, `getfattr --only-values -n user.note ${FILE}`)).toBe("kept");
});

it.each(["utf8", "utf16le"])("keeps its byte order mark and encoding (%s)", (encoding) => {
  const bytes = Buffer.from(`\ufeff${MINE}`, encoding);
  const dir = tempFolder({ [FILE]: bytes });
  install(dir);
  uninstallHooks("claude", { dir });
  expect(readFileSync(join(dir, FILE))).toEqual(bytes);
});

it("refuses to split a hard link", () => {
  const dir = tempFolder({ [FILE]: MINE });
  sh(dir, `ln ${FILE} shared.json`);
  expect(() => install(dir)).toThrow(/settings.json was left as it is: .*hard link/);
  expect(readdirSync(join(dir, ".claude"))).toEqual(["settings.json"]);
});

it.skipIf(lacks("strace", "-V"))("is wholly old or wholly new wherever an install is killed", () => {
  const prepare = () => {
    const cwd = tempFolder({ [FILE]: MINE });
    const draft = join(cwd, ".claude/.counterfoil-draft-settings.json");
    const onlyAt = [join(cwd, FILE), draft, join(draft, "0")];
    return { cwd, args: ["hook", "install", "claude", "--command", "counterfoil"], onlyAt };
  };
  const whole = install(prepare().cwd).text;
  const kills = killAtEvery(["write", "/^rename", "/chmod", "/^(rmdir|unlink)"], prepare, ({ cwd }) => {
    expect([MINE, whole]).toContain(readFileSync(join(cwd, FILE), "utf8"));
    expect(install(cwd).text).toBe(whole);
    expect(readdirSync(join(cwd, ".claude"))).toEqual(["settings.json"]);
  });
  expect(kills).toBeGreaterThanOrEqual(4);
});
