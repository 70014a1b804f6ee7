import { languageFor } from "@counterfoil/syntax";
import type { ChangedFile } from "../reading/change.js";

/** Whether an edit to a file of a runner's settings touches only the plain helpers in it, which are judged as test code. */
export function editsOnlyFixtures({ path, isTest, before, after, old, now }: ChangedFile): boolean {
  const isParsed = [[before, old] as const, [after, now] as const].every(
    ([text, source]) => text === undefined || source?.hasErrors === false,
  );
  return isTest && isParsed && languageFor(path)?.differsOnlyInHelpers(path, old, now) === true;
}
