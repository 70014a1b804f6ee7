import { oneLine, shortened } from "@counterfoil/core/internal";

const SHOWN = 8;

/** A list for a message, cut when it is long. */
export function abridged(names: string[]): string {
  const rest = names.length - SHOWN;
  return names.slice(0, SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

const LONGEST_HEADLINE = 200;

/** The start of a runner's message, on one line. */
export function headline(message = ""): string {
  return shortened(oneLine(message), LONGEST_HEADLINE);
}
