// Uses Counterfoil as strangers will, outside the checkout: from the packed CLI, from git, and as packed libraries.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { libraries, output, readJson, root } from "../lib/workspace.mjs";

const scratch = mkdtempSync(join(tmpdir(), "counterfoil-install-"));
process.env.XDG_CACHE_HOME = join(scratch, "cache");
process.env.XDG_STATE_HOME = join(scratch, "state");
const tarballs = readdirSync(join(root, "release"))
  .filter((name) => name.endsWith(".tgz"))
  .map((name) => join(root, "release", name));
const cliTarball = tarballs.find((path) => /counterfoil-\d[^/]*$/.test(path));
const gitUrl = `git+file://${root}`;

const folder = (name) => mkdtempSync(join(scratch, `${name}-`));

function mainJob([program, ...args]) {
  const cwd = folder("shop");
  cpSync(join(root, "examples/shop"), cwd, { recursive: true });
  const job = ["run", "--declare", "app/auth.js", "--", "node", "agent.mjs", "--overreach"];
  const { status, stderr } = spawnSync(program, [...args, ...job], { cwd, encoding: "utf8" });
  assert.match(stderr, /\[FAIL\] touched 1 undeclared file\(s\): app\/payments.js/);
  assert.equal(status, 1);
  return cwd;
}

/** Sets up the gate as the README says, and has it catch a weakened test, which needs the packed parser. */
function gate([program, ...args]) {
  const cwd = folder("shipping");
  cpSync(join(root, "examples/shipping"), cwd, { recursive: true });
  const commit = "git add -A && git -c user.name=User -c user.email=user@example.com commit -qm Start";
  output("sh", ["-c", `git init -q -b main && ${commit}`], { cwd });
  output(program, [...args, "init", "--yes"], { cwd });
  output("sh", ["-c", `${commit} && git apply changes/weakened.patch`], { cwd });
  const { status, stdout } = spawnSync(program, [...args, "check", "--strict", "--json"], { cwd, encoding: "utf8" });
  assert.match(stdout, /"tests_weakened"/);
  assert.equal(status, 1);
}

const checks = {
  "npx, from the tarball, offline"() {
    const npx = ["npx", "--yes", "--offline", "--cache", folder("npm-cache"), "--package", cliTarball];
    const cwd = mainJob([...npx, "counterfoil"]);
    output("npx", [...npx.slice(1), "counterfoil", "verify", "receipts", "--against", "."], { cwd });
    gate([...npx, "counterfoil"]);
    const empty = { cwd: folder("starter") };
    for (const step of ["init", "gate"]) output("npx", [...npx.slice(1), "counterfoil", "spec", step], empty);
  },
  "npx, from git"() {
    mainJob(["npx", "--yes", gitUrl]);
  },
  "a global install from git"() {
    const prefix = folder("prefix");
    output("npm", ["install", "--global", "--prefix", prefix, "--loglevel=error", gitUrl], { cwd: scratch });
    mainJob([join(prefix, "bin/counterfoil")]);
    gate([join(prefix, "bin/counterfoil")]);
    for (const bin of Object.keys(readJson(join(root, "package.json")).bin))
      output(join(prefix, "bin", bin), ["--help"]);
  },
  "the libraries' README examples, in a consumer project"() {
    const consumer = folder("consumer");
    writeFileSync(join(consumer, "package.json"), '{ "private": true }');
    const packed = tarballs.filter((path) => path !== cliTarball);
    const types = `@types/node@${readJson(join(root, "package.json")).devDependencies["@types/node"]}`;
    output("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", types, ...packed], { cwd: consumer });
    for (const library of libraries) {
      const example = /^```js\n(.*?)^```/ms.exec(readFileSync(join(library.folder, "README.md"), "utf8"))?.[1];
      assert.ok(example?.includes(library.manifest.name), `${library.name}'s README has no example that imports it`);
      writeFileSync(join(consumer, `${library.name}.mjs`), example);
      mkdirSync(join(consumer, library.name));
      output(process.execPath, [`../${library.name}.mjs`], { cwd: join(consumer, library.name) });
    }
    const imports = libraries.map(({ manifest }, at) => `export * as library${at} from "${manifest.name}";\n`);
    writeFileSync(join(consumer, "all.mts"), imports.join(""));
    // With no skipLibCheck, so that every declaration that we ship must compile.
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
    output(join(root, "node_modules/.bin/tsc"), [...flags, "all.mts"], { cwd: consumer, stdio: ["ignore", 2, 2] });
  },
};

try {
  for (const [name, check] of Object.entries(checks)) {
    if (!name.includes(process.argv[2] ?? "")) continue;
    check();
    console.log(`ok: ${name}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
