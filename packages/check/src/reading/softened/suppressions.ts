import { languageAt, type SourceFile } from "@counterfoil/syntax";
import { added, type ChangedFile, isProduct, quote } from "../change.js";
import type { Softening } from "./softening.js";

const REASON = /( -- |#|\/\/|: |reason\s*=)\s*\W?[a-z]+ [a-z]/i;

function suppressionsIn(source: SourceFile) {
  const { suppressions } = languageAt(source.root);
  return [...source.comments, ...source.root.all("annotation")].flatMap((node) => {
    const [match, following = ""] = suppressions.onePlace.exec(node.text) ?? [];
    const wholeFile = suppressions.wholeFile.test(node.text);
    if ((!match && !wholeFile) || source.isTestOnly(node)) return [];
    const rest = following.replace(/\*\/$/, "").trim();
    const hasReason = REASON.test(rest) || (suppressions.takesBareReason(node.text) && /\w+ \w+/.test(rest));
    return { key: node.text.replace(/\s+/g, ""), node, wholeFile, blanket: /^(:all)?$/.test(rest), hasReason };
  });
}

/** Comments and attributes that silence a linter or a type checker. */
export function addedSuppressions(files: ChangedFile[]): Softening[] {
  const own = files.filter(isProduct);
  const count = (source?: SourceFile) => (source ? suppressionsIn(source).length : 0);
  return added(own, suppressionsIn).flatMap(({ file, node, wholeFile, blanket, hasReason }) => {
    const { path, old, now } = file;
    if (!wholeFile && count(now) <= count(old)) return [];
    // A suppression of a named rule is routine if it gives a reason, or if the file already has such comments.
    const isRoutine = hasReason || (!blanket && (!old || count(old) > 0));
    const message = `${path} silences a check ${wholeFile ? "for the whole file" : "here"}: ${quote(node.text)}`;
    return { path, line: node.line, message, severity: wholeFile || !isRoutine ? "warning" : "info" };
  });
}
