import { readFileSync } from "node:fs";

/** A file that ships with this package. Only a module directly in `src` stands where the built one will. */
export const assetText = (name: string) => readFileSync(new URL(`../assets/${name}`, import.meta.url), "utf8");
