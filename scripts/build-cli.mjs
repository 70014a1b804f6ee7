// Bundles the CLI into dist/bin, with every package's assets beside it in dist/assets,
// so that `new URL("../assets/…", import.meta.url)` holds in source, in a library and in this bundle.
//
// Start-up is most of a short command's time. So the output is CommonJS, whose loader is far quicker than that of
// ES modules, and whatever `import()` names becomes a bundle of its own, holding exactly what it uses.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, parse, relative } from "node:path";
import { build } from "esbuild";
import { bundledLicences } from "./lib/licences.mjs";
import { packages, readJson, root } from "./lib/workspace.mjs";

const cli = join(root, "packages/cli");
const dist = join(cli, "dist");
const bundleNames = new Map(
  Object.keys(readJson(join(cli, "package.json")).bin).map((name) => [join(cli, `src/bin/${name}.ts`), name]),
);

/** Packages that most runs never call, with the functions that we import. Each is loaded at its first call. */
const ON_FIRST_CALL = {
  "@exodus/bytes/encoding-lite.js": `export const legacyHookDecode = (bytes) => load().legacyHookDecode(bytes);
    export const getBOMEncoding = (bytes) => load().getBOMEncoding(bytes);`,
  ignore: "export default (options) => load()(options);",
  picomatch: "export default { makeRe: (...args) => load().makeRe(...args) };",
  yaml: `export const parse = (...args) => load().parse(...args);
    export const parseAllDocuments = (...args) => load().parseAllDocuments(...args);`,
};

/** Likewise each schema's validator: `validate` knows them all, and a document needs one. */
const VALIDATOR = `export default function validate(value) {
  const valid = load().default(value);
  validate.errors = loaded.default.errors;
  return valid;
}`;

const separateBundles = {
  name: "separate-bundles",
  setup({ onResolve, onLoad, resolve }) {
    onResolve({ filter: /./ }, async ({ kind, path, resolveDir, importer, namespace, pluginData }) => {
      if (namespace === "stand-in") return { path, external: true };
      if (pluginData === "resolving") return undefined;
      const standIn =
        !importer.includes("node_modules") && (path.startsWith("./validators/") ? VALIDATOR : ON_FIRST_CALL[path]);
      if (isBuiltin(path) || (kind !== "dynamic-import" && !standIn)) return undefined;

      // The parser's ES module declares a `require` of its own, which would hide the bundle's.
      const manner = path === "web-tree-sitter" ? "require-call" : "import-statement";
      const found = await resolve(path, { kind: manner, resolveDir, importer, pluginData: "resolving" });
      if (found.errors.length > 0) return { errors: found.errors };
      const suffix = createHash("sha256").update(relative(root, found.path)).digest("hex").slice(0, 6);
      bundleNames.set(found.path, `${parse(found.path).name}-${suffix}`);
      const output = `./${bundleNames.get(found.path)}.js`;
      if (kind === "dynamic-import") return { path: output, external: true };
      return { path: output, namespace: "stand-in", pluginData: standIn };
    });
    onLoad({ filter: /./, namespace: "stand-in" }, ({ path, pluginData }) => ({
      contents: `let loaded; const load = () => (loaded ??= require("${path}")); ${pluginData}`,
    }));
  },
};

async function bundle(files) {
  const { metafile, outputFiles } = await build({
    entryPoints: files.map((file) => ({ in: file, out: bundleNames.get(file) })),
    absWorkingDir: root,
    outdir: join(dist, "bin"),
    tsconfig: join(root, "tsconfig.json"),
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__own.url" },
    banner: { js: '"use strict";const __own={get url(){return require("node:url").pathToFileURL(__filename).href}};' },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: "none",
    metafile: true,
    write: false,
    plugins: [separateBundles],
  });
  for (const { path, text } of outputFiles) {
    // In Node's manner, esbuild would take one of these bundles as a whole for its default export.
    const code = text.replace(/(__toESM\(\s*require\(\s*"\.\/[\w.-]+"\s*\)),\s*1\)/g, "$1)");
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
  return Object.keys(metafile.inputs);
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(join(dist, "bin"), { recursive: true });
const inputs = [];
for (let done = 0; done < bundleNames.size; ) {
  const files = [...bundleNames.keys()].slice(done);
  done += files.length;
  inputs.push(...(await bundle(files)));
}
writeFileSync(join(dist, "bin/package.json"), '{ "type": "commonjs" }\n');
for (const { folder } of packages) {
  if (existsSync(join(folder, "assets"))) cpSync(join(folder, "assets"), join(dist, "assets"), { recursive: true });
}
// Last, since `npm start` takes this file for the sign of a finished build.
writeFileSync(join(dist, "THIRD-PARTY-LICENCES.txt"), bundledLicences(inputs));
