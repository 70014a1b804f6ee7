import { fileURLToPath } from "node:url";

/** The path of a script from a `standalone` folder. This module must stay directly in `src`, as its build is in `dist`. */
export const script = (name: string): string => fileURLToPath(new URL(`../assets/generated/${name}`, import.meta.url));
