export function slug(title) {
  const words = title.match(/[a-z0-9]+/gi) ?? [];
  return words.join("-").toLowerCase();
}
