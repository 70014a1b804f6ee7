/**
 * The path of a file that ships with this package. This module must stay directly in `src`, as its build is in `dist`.
 */
export const asset = (name: string): URL => new URL(`../assets/${name}`, import.meta.url);
