import { fileURLToPath } from "node:url";

/** A script from a `standalone` folder, as it ships. Only a module directly in `src` stands where the built one will. */
export const scriptPath = (name: string): string =>
  fileURLToPath(new URL(`../assets/generated/${name}`, import.meta.url));
