// A pnpm workspace of 20 equal packages, each built and then tested by Vitest, and a fix with its test in one of them.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../lib/workspace.mjs";
import { cli, figure, shell, time, writeFiles } from "../harness.mjs";
import { commitAll, MODULES, namesOf } from "../tariffs.mjs";

const [PACKAGES, MODULES_EACH] = [namesOf("part", 20), namesOf("tariff", 8)];

export default function (scratch) {
  const cwd = join(scratch, "shop");
  writeFiles(cwd, {
    ".gitignore": "node_modules\ndist\n",
    "package.json": "{}",
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
  });
  for (const name of PACKAGES) {
    const scripts = { build: "esbuild src/*.js --outdir=dist --log-level=error", test: "vitest run" };
    const folder = join(cwd, "packages", name);
    writeFiles(folder, { "package.json": JSON.stringify({ name, type: "module", scripts }) });
    for (const [at, module] of MODULES_EACH.entries()) writeFiles(folder, MODULES.vitest(module, at));
  }
  commitAll(cwd);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(join(root, "node_modules/vitest"), join(cwd, "node_modules/vitest"));

  const leaf = join(cwd, "packages/part7");
  const textOf = (path) => readFileSync(join(leaf, path), "utf8");
  writeFiles(leaf, {
    "src/tariff0.js": textOf("src/tariff0.js").replace("grams <= 0", "grams < 0"),
    "test/tariff0.test.js": `${textOf("test/tariff0.test.js")}
it("prices an empty parcel", () => assert.strictEqual(price(0, false), 300));`,
  });
  const programs = ["node_modules/.bin", "packages/runners/node_modules/.bin"].map((path) => join(root, path));
  const env = { PATH: `${programs.join(":")}:${process.env.PATH}` };
  const options = ["--base", "main", "--fresh", "--out", join(scratch, "receipts"), "--setup", "pnpm -r build"];
  // One run of each is long enough to time.
  const suite = time({ argv: shell("pnpm -r build && pnpm -r test"), cwd, env });
  const check = time({ argv: cli("check", ...options, "--", "pnpm", "-r", "test"), cwd, env });
  figure("check of a fix in one package of 20 / building and testing them all", check / suite, "×", {
    atMost: 1.3,
    detail: `${check.toFixed(0)} ms against ${suite.toFixed(0)} ms`,
  });
}
