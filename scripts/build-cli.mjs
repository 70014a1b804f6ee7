// Bundles the CLI into dist/bin, with every package's assets beside it in dist/assets,
// so that `new URL("../assets/…", import.meta.url)` holds in source, in a library and in this bundle.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsup";
import { packages, readJson, root } from "./lib/workspace.mjs";

const cli = join(root, "packages/cli");
const bins = Object.keys(readJson(join(cli, "package.json")).bin);

rmSync(join(cli, "dist"), { recursive: true, force: true });
await build({
  config: false,
  silent: true,
  entry: Object.fromEntries(bins.map((name) => [name, join(cli, `src/bin/${name}.ts`)])),
  outDir: join(cli, "dist/bin"),
  tsconfig: join(root, "tsconfig.json"),
  format: "esm",
  target: "node20",
  splitting: true,
  noExternal: [/./],
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
});
for (const { folder } of packages) {
  if (existsSync(join(folder, "assets"))) cpSync(join(folder, "assets"), join(cli, "dist/assets"), { recursive: true });
}
