// Packs every built package into release/, and records each tarball's digest in release/SHA256SUMS.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, readJson, root } from "./lib/workspace.mjs";

const release = join(root, "release");
rmSync(release, { recursive: true, force: true });
// npm would leave `workspace:*` in the manifests.
const pnpm = ["--yes", readJson(join(root, "package.json")).packageManager];
output("npx", [...pnpm, "--filter", "./packages/*", "pack", "--pack-destination", release]);

const digestOf = (name) =>
  createHash("sha256")
    .update(readFileSync(join(release, name)))
    .digest("hex");
const sums = readdirSync(release)
  .map((name) => `${digestOf(name)}  ${name}\n`)
  .join("");
writeFileSync(join(release, "SHA256SUMS"), sums);
process.stdout.write(sums);
