// Writes the pages of docs/reference that come from the code. With --check, fails if one is out of date.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { codesPage, commandsPage, configurationPage, documentCodesPage, supportPage } from "./lib/reference-pages.mjs";
import { cliScript, holds, readJson, report, root, writeIfChanged } from "./lib/workspace.mjs";

/** Reads the source and not the built CLI, so that the pages need no build and cannot follow a stale one. */
async function loadSource() {
  const outfile = join(root, "node_modules/.cache/reference.cjs");
  const contents = `
    export { COUNTERFOIL } from "./commands/index.js";
    export { usageOf } from "./frame/help.js";
    export { ECOSYSTEMS } from "../../runners/src/registry.js";
    export { languageOf } from "@counterfoil/syntax";
    export { codeTables } from "@counterfoil/report";`;
  await build({
    stdin: { contents, resolveDir: join(root, "packages/cli/src") },
    outfile,
    tsconfig: join(root, "tsconfig.json"),
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["web-tree-sitter"],
    define: { "import.meta.url": JSON.stringify(pathToFileURL(cliScript).href) },
    logLevel: "error",
  });
  return createRequire(import.meta.url)(outfile);
}

const { COUNTERFOIL, usageOf, codeTables, ECOSYSTEMS, languageOf } = await loadSource();
const pages = {
  commands: await commandsPage(COUNTERFOIL, usageOf),
  configuration: configurationPage(readJson(join(root, "schemas/config.v1.schema.json"))),
  codes: codesPage(codeTables()),
  "document-codes": documentCodesPage(codeTables()),
  support: supportPage(ECOSYSTEMS, languageOf),
};

const outdated = [];
for (const [name, text] of Object.entries(pages)) {
  const path = `docs/reference/${name}.md`;
  if (!process.argv.includes("--check")) writeIfChanged(join(root, path), text);
  else if (!holds(join(root, path), text)) outdated.push(`${path} is out of date; run node scripts/reference.mjs`);
}
report(outdated);
