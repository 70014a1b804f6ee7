import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { cliPath, lacksOverlay, sh, tempFolder, tempRepo, writeFiles } from "#support";

it.skipIf(lacksOverlay())("makes a missing build cache inside a folder of another group", () => {
  const home = tempFolder({ "tmp/.keep": "" });
  cpSync(dirname(dirname(cliPath)), join(home, "dist"), { recursive: true });
  const cwd = tempRepo({ ".gitignore": "node_modules\n", "package.json": "{}" });
  writeFiles(cwd, { "node_modules/one/index.js": "", "README.md": "Shop\n" });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) for (const folder of [home, cwd]) sh(folder, "chown -R 65534:0 .");

  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: join(home, "tmp") };
  const args = [join(home, "dist/bin/counterfoil.js"), "check", "--base", "HEAD", "--json", "--", "true"];
  const { stdout } = spawnSync(process.execPath, args, { cwd, env, encoding: "utf8", ...user });
  expect(JSON.parse(stdout)).toMatchObject({ status: "pass" });
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith("jest"))).toEqual([]);
});
