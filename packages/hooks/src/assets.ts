import { readFileSync } from "node:fs";

/**
 * The path of a file that ships with this package. This module must stay directly in `src`, as its build is in `dist`.
 */
export const assetText = (name: string) => readFileSync(new URL(`../assets/${name}`, import.meta.url), "utf8");
