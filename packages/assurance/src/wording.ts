const SHOWN = 8;

/** A list for a message, cut when it is long. */
export function abridged(names: string[]): string {
  const rest = names.length - SHOWN;
  return names.slice(0, SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
