import Ajv from "ajv/dist/2020.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import addFormats from "ajv-formats";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import { root } from "./workspace.mjs";

export const BANNER = "// Generated from schemas/ by scripts/generate.mjs. Do not edit.\n";

/** A schema titled `RunReceipt` gives the type `RunReceipt` and the validator `runReceiptSchema`. */
export const validatorName = ({ title }) => `${title[0].toLowerCase()}${title.slice(1)}Schema`;

export async function typedModule(name, schema) {
  const options = { bannerComment: "", additionalProperties: false, ignoreMinAndMaxItems: true, format: true };
  const types = await compile(structuredClone(schema), schema.title, { ...options, style: { printWidth: 120 } });
  return `${BANNER}import type { Schema } from "../shape.js";
import validate from "./validators/${name}.js";

export const ${validatorName(schema)} = validate as Schema<${schema.title}>;

${types}`;
}

/** ajv's standalone code still calls `require` for its helpers, so they are bundled in. */
export async function validatorModule(schema) {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    inlineRefs: false,
    code: { source: true, esm: true },
  });
  addFormats(ajv);
  const lean = JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "description" && typeof value === "string" ? undefined : value,
  );
  // ajv copies its whole list of errors for each further one under a $ref, which takes minutes on 50,000 of them.
  const contents = standaloneCode(ajv, ajv.compile(lean)).replace(
    /vErrors\.concat\(([\w.]+)\)/g,
    "($1.forEach((error) => vErrors.push(error)), vErrors)",
  );
  const options = { bundle: true, format: "esm", minify: true, write: false };
  const { outputFiles } = await build({ ...options, stdin: { contents, resolveDir: root } });
  return BANNER + outputFiles[0].text;
}
