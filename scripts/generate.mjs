// Derives types and validators from schemas/, and bundles the programs that packages start on their own
// (NAME.ts in a `standalone` folder becomes assets/generated/NAME.mjs; NAME.cts and NAME.cjs.ts become NAME.cjs, which
// starts sooner; a script in another language is copied).
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { shipGrammars } from "./lib/grammars.mjs";
import { holds, libraries, readJson, root, writeIfChanged } from "./lib/workspace.mjs";

const generated = join(root, "packages/receipts/src/generated");
const schemas = readdirSync(join(root, "schemas"))
  .filter((file) => file.endsWith(".schema.json"))
  .map((file) => ({ name: file.replace(".schema.json", ""), schema: readJson(join(root, "schemas", file)) }));

async function generateFromSchemas() {
  const generator = readFileSync(join(root, "scripts/lib/schema-code.mjs"));
  const stamp = createHash("sha256").update(generator).update(JSON.stringify(schemas)).digest("hex");
  const stampFile = join(generated, "stamp");
  if (holds(stampFile, stamp)) return;

  const { BANNER, typedModule, validatorModule, validatorName } = await import("./lib/schema-code.mjs");
  const declaration = "declare const validate: unknown;\nexport default validate;\n";
  let index = BANNER;
  for (const { name, schema } of schemas) {
    writeIfChanged(join(generated, `${name}.ts`), await typedModule(name, schema));
    writeIfChanged(join(generated, `validators/${name}.js`), await validatorModule(schema));
    writeIfChanged(join(generated, `validators/${name}.d.ts`), declaration);
    index += `export { type ${schema.title}, ${validatorName(schema)} } from "./${name}.js";\n`;
  }
  writeIfChanged(join(generated, "index.ts"), index);
  writeIfChanged(stampFile, stamp);
}

/** A program that has moved to another package would overwrite its successor in the CLI's bundle. */
function removeStalePrograms(folder, sources) {
  const stemOf = (path) => basename(path).replace(/\..+$/, "");
  const wanted = new Set(sources.filter((path) => path.includes("standalone/")).map(stemOf));
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    if (entry.isFile() && !wanted.has(stemOf(entry.name))) rmSync(join(folder, entry.name));
  }
}

async function bundleStandalonePrograms() {
  for (const { folder } of libraries) {
    const sources = readdirSync(join(folder, "src"), { recursive: true });
    removeStalePrograms(join(folder, "assets/generated"), sources);
    for (const path of sources.filter((each) => /(^|\/)standalone\/[^/]+\.\w+$/.test(each))) {
      const [source, file] = [join(folder, "src", path), basename(path)];
      if (!/\.c?ts$/.test(file)) {
        writeIfChanged(join(folder, "assets/generated", file), readFileSync(source, "utf8"));
        continue;
      }
      const commonJs = /\.(cts|cjs\.ts)$/.test(file);
      const { outputFiles } = await build({
        entryPoints: [source],
        absWorkingDir: root,
        bundle: true,
        platform: "node",
        target: "node20",
        format: commonJs ? "cjs" : "esm",
        write: false,
      });
      const name = file.replace(/\..+$/, commonJs ? ".cjs" : ".mjs");
      writeIfChanged(join(folder, "assets/generated", name), outputFiles[0].text);
    }
  }
}

function shipSchemas() {
  for (const { name } of schemas) {
    const file = `${name}.schema.json`;
    const text = readFileSync(join(root, "schemas", file), "utf8");
    writeIfChanged(join(root, "packages/receipts/assets/generated/schemas", file), text);
  }
}

await generateFromSchemas();
shipSchemas();
shipGrammars();
await bundleStandalonePrograms();
