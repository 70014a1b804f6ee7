// Bundles the CLI into dist/bin, with every package's assets beside it in dist/assets,
// so that `new URL("../assets/…", import.meta.url)` holds in source, in a library and in this bundle.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { build } from "tsup";
import { bundledLicences } from "./lib/licences.mjs";
import { packages, readJson, root } from "./lib/workspace.mjs";

const cli = join(root, "packages/cli");
const bin = join(cli, "dist/bin");
const bins = Object.keys(readJson(join(cli, "package.json")).bin);

rmSync(join(cli, "dist"), { recursive: true, force: true });
await build({
  config: false,
  silent: true,
  entry: Object.fromEntries(bins.map((name) => [name, join(cli, `src/bin/${name}.ts`)])),
  outDir: bin,
  tsconfig: join(root, "tsconfig.json"),
  format: "esm",
  target: "node20",
  splitting: true,
  noExternal: [/./],
  metafile: true,
});
const metafile = join(bin, "metafile-esm.json");
writeFileSync(join(cli, "dist/THIRD-PARTY-LICENCES.txt"), bundledLicences(readJson(metafile)));
rmSync(metafile);

// esbuild splits only ES modules, but Node's loader for them would take a third of a short command's time.
await Promise.all(readdirSync(bin).map((name) => toCommonJs(join(bin, name))));
writeFileSync(join(bin, "package.json"), '{ "type": "commonjs" }\n');

for (const { folder } of packages) {
  if (existsSync(join(folder, "assets"))) cpSync(join(folder, "assets"), join(cli, "dist/assets"), { recursive: true });
}

async function toCommonJs(path) {
  const source = readFileSync(path, "utf8");
  const ownUrl = 'const __ownUrl = require("node:url").pathToFileURL(__filename).href;';
  const { code } = await transform(source, {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__ownUrl" },
    banner: `"use strict";${source.includes("import.meta.url") ? ownUrl : ""}`,
  });
  // Asked for one of our own chunks, esbuild's Node mode would take the whole module for its default export.
  writeFileSync(path, code.replace(/__toESM\((require\("\.\/[\w.-]+"\))(, 1)?\)/g, "$1"));
}
