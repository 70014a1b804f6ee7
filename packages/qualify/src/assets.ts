export const asset = (name: string) => new URL(`../assets/${name}`, import.meta.url);
