import { existsSync } from "node:fs";
import { join } from "node:path";
import { couldNot, replaceFile, resolveInside } from "@counterfoil/core/internal";
import { LINKS_FILE, pairOf, parseLinks, type RecordedLink, serializeLinks } from "@counterfoil/criteria/internal";
import { readInside } from "../files.js";

export const readLinks = (root: string): RecordedLink[] =>
  existsSync(join(root, LINKS_FILE)) ? parseLinks(readInside(root, LINKS_FILE).bytes) : [];

/** The file is read anew, since somebody may have edited it meanwhile. Of two links for one pair, the later stands. */
export function updateLinks(root: string, change: (links: RecordedLink[]) => RecordedLink[]): void {
  const before = readLinks(root);
  const after = serializeLinks([...new Map(change(before).map((link) => [pairOf(link), link])).values()]);
  if (after === serializeLinks(before)) return;
  try {
    replaceFile(resolveInside(root, LINKS_FILE), after);
  } catch (error) {
    throw couldNot(`write ${LINKS_FILE}`, error);
  }
}
