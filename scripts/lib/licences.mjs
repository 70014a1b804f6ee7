import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJson, root } from "./workspace.mjs";

/** ajv's helpers reach the bundle inside the generated validators, where the bundler cannot see whose they are. */
const INSIDE_VALIDATORS = ["ajv", "ajv-formats"].map((name) => join(root, "node_modules", name));

/** The licence of each package that went into a bundle, from the paths of its inputs. */
export function bundledLicences(inputs) {
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(bundled), ...INSIDE_VALIDATORS].map((path) => {
    const folder = resolve(root, path);
    const { name, version, license } = readJson(join(folder, "package.json"));
    const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
