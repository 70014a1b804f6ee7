// Builds each library into its dist folder. One run of tsc writes every declaration, far sooner than one per package.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsup";
import { libraries, output, root } from "./lib/workspace.mjs";

const declarations = join(root, "node_modules/.cache/declarations");
rmSync(declarations, { recursive: true, force: true });
const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--rootDir", "packages"];
const cache = ["--tsBuildInfoFile", join(declarations, "tsbuildinfo")];
output("node_modules/.bin/tsc", [...emit, ...cache, "--outDir", declarations], { stdio: ["ignore", 2, 2] });

for (const { name, folder } of libraries) {
  const outDir = join(folder, "dist");
  rmSync(outDir, { recursive: true, force: true });
  await build({
    config: false,
    silent: true,
    entry: ["index", "internal"].map((entry) => join(folder, `src/${entry}.ts`)).filter((path) => existsSync(path)),
    outDir,
    tsconfig: join(root, "tsconfig.base.json"),
    format: "esm",
    target: "node20",
    removeNodeProtocol: false,
    external: [/^[@a-z]/],
  });
  const own = join(declarations, name, "src");
  if (existsSync(own)) cpSync(own, outDir, { recursive: true, filter: (path) => !path.endsWith("/standalone") });
}
