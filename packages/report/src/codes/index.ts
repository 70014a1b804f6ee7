// The one table of codes, which both `counterfoil explain` and the manual's reference read.
import { closestName, UsageError } from "@counterfoil/core/internal";
import { checkTables } from "./check.js";
import { criteriaTables } from "./criteria.js";
import { documentTables } from "./documents.js";
import { generalTables } from "./general.js";
import type { CodeEntry, CodeKind, CodeTable } from "./model.js";
import { proposalTables } from "./proposals.js";
import { recordTables } from "./record.js";
import { taskTables } from "./tasks.js";
import { watchTables } from "./watch.js";

export interface Explanation extends CodeEntry {
  kind: CodeKind;
  /** The commands or formats in which the code has this meaning. */
  sources: string[];
}

/** Every verdict, finding, limitation and error that Counterfoil can give, with its meaning and remedy. */
export function codeTables(): CodeTable[] {
  return [
    checkTables,
    watchTables,
    proposalTables,
    taskTables,
    criteriaTables,
    recordTables,
    generalTables,
    documentTables,
  ].flatMap((tables) => tables());
}

/** Gives one explanation for each meaning that the code has. Throws a `UsageError` for an unknown code. */
export function explainCode(typed: string): Explanation[] {
  // A code is often pasted with the brackets that it was printed in.
  const wanted = typed
    .trim()
    .replace(/^\[(.*)\]$/, "$1")
    .replaceAll("-", "_")
    .toLowerCase();
  const known = codeTables().flatMap(({ source, kind, entries }) =>
    entries.map((entry) => ({ ...entry, kind, source })),
  );
  const explanations: Explanation[] = [];
  for (const { source, ...entry } of known.filter(({ code }) => code.toLowerCase() === wanted)) {
    const twin = explanations.find(({ kind, meaning }) => kind === entry.kind && meaning === entry.meaning);
    if (twin) twin.sources.push(source);
    else explanations.push({ ...entry, sources: [source] });
  }
  if (explanations.length > 0) return explanations;
  const codes = known.map(({ code }) => code);
  const closest =
    closestName(wanted, codes) ?? (wanted === "" ? undefined : codes.find((code) => code.includes(wanted)));
  throw new UsageError("unknown_code", `there is no code "${typed}"${closest ? `; did you mean ${closest}?` : ""}`);
}
