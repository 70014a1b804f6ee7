import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readBounded } from "@counterfoil/core/internal";
import { type Config, readConfig } from "@counterfoil/receipts/internal";
import { globSync } from "tinyglobby";
import { isTaken, writeText } from "./design/write.js";
import { AssuranceError, attempt } from "./failure.js";
import { evaluatorFinder } from "./observe/evaluators.js";
import { abridged } from "./wording.js";

export interface StarterKit {
  written: string[];
  /** Files that were there already. */
  kept: string[];
  /** `counterfoil.json` is never replaced. This is the entry to add, if none in it runs the example. */
  needs_evaluator?: Evaluator;
}

type Evaluator = NonNullable<Config["evaluators"]>[number];

const EXAMPLE_ORACLE = "assurance/example/slug.oracle.mjs";
const assetPath = (asset: string) => fileURLToPath(new URL(`../assets/${asset}`, import.meta.url));

function shipped(asset: string, into: string): { path: string; text: string }[] {
  const cwd = assetPath(asset);
  return globSync("**", { cwd })
    .sort()
    .map((name) => ({ path: join(into, name), text: readFileSync(join(cwd, name), "utf8") }));
}

/** Writes a worked example and the contract for agents; with `skills`, the two agent skills too. It replaces nothing. */
export function writeStarterKit(root: string, { skills }: { skills?: string | undefined } = {}): StarterKit {
  const files = [...shipped("spec-starter", root), ...(skills === undefined ? [] : shipped("skills", skills))];
  const present = files.filter(({ path }) => isTaken(path));
  const clashes = present
    .filter(
      ({ path, text }) =>
        path !== join(root, "counterfoil.json") &&
        attempt(() => readBounded(path, text.length * 4).toString()) !== text,
    )
    .map(({ path }) => path);
  if (clashes.length > 0) {
    throw new AssuranceError(
      "output_exists",
      `nothing was written, because other content stands at ${abridged(clashes)}`,
    );
  }
  const fresh = files.filter((file) => !present.includes(file));
  for (const { path, text } of fresh) writeText(path, text);
  const runs = evaluatorFinder(readConfig(root))(EXAMPLE_ORACLE);
  return {
    written: fresh.map(({ path }) => path),
    kept: present.map(({ path }) => path),
    ...(!runs && { needs_evaluator: readConfig(assetPath("spec-starter")).evaluators?.[0] }),
  };
}
