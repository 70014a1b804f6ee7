import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { killAtEvery, lacks, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { initProject, installGitHook, installHooks, uninstallGitHook, uninstallHooks } from "../src/internal.js";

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

it.each([
  '{"permissions": {"allow": ["a", "b"]}}',
  '{\r\n\t"deny": ["a", "b"] // mine\r\n}\r\n',
  '{\n  "deny": [1,2], /* mine */\n}',
  '{\n  "hooks": {\n    "Stop": [{ "hooks": [{ "type": "command", "command": "mine" }] }]\n  },\n  "a": [1,2]\n}\n',
])("only adds to its text, and takes out just that again: %j", (text) => {
  const dir = tempFolder({ [FILE]: text });
  let at = 0;
  for (const character of install(dir).text) if (character === text[at]) at++;
  expect(at).toBe(text.length);
  expect(uninstallHooks("claude", { dir }).text).toBe(text);
});

it("keeps a comment that was written beside our hooks", () => {
  const dir = tempFolder({ [FILE]: MINE });
  writeFiles(dir, { [FILE]: install(dir).text.replace('"mine",', '"mine", // why') });
  expect(uninstallHooks("claude", { dir }).text).toBe(MINE.replace('"mine"', '"mine" // why'));
});

const latin1 = (text) => Buffer.from(text, "latin1");

it.each([FILE, "counterfoil.json"])("refuses %s by name and line if it is not Unicode", (path) => {
  const bytes = latin1('{\n"deny": ["donn\xe9es"]}');
  const dir = tempFolder({ [path]: bytes });
  expect(() => installHooks("claude", { dir, check: true, command: "counterfoil" })).toThrow(
    new RegExp(`${path}:2.*UTF-8`),
  );
  expect(readFileSync(join(dir, path))).toEqual(bytes);
});

it("keeps every byte of a .gitignore and a git hook, in any encoding", async () => {
  const [rules, hook] = [latin1("priv\xe9\r\npriv\xe8"), latin1("#!/bin/sh\necho \xe9\necho \xe8\n")];
  const dir = tempRepo({ ".gitignore": rules });
  writeFiles(dir, { ".git/hooks/pre-commit": hook });
  sh(dir, "chmod +x .git/hooks/pre-commit");
  await initProject({ dir, command: ["true"] });
  expect(readFileSync(join(dir, ".gitignore"))).toEqual(Buffer.concat([rules, latin1("\r\n/receipts/\r\n")]));
  expect(installGitHook({ dir, command: "counterfoil" }).changed).toBe(true);
  uninstallGitHook({ dir });
  expect(readFileSync(join(dir, ".git/hooks/pre-commit"))).toEqual(hook);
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
