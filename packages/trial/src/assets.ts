/** A file that ships with this package. Only a module directly in `src` stands where the built one will. */
export const asset = (name: string): URL => new URL(`../assets/${name}`, import.meta.url);
