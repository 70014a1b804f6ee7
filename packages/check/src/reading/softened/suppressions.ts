import type { SourceFile } from "@counterfoil/syntax";
import { added, type ChangedFile, isProduct, quote } from "../change.js";
import type { Softening } from "./softening.js";

const WHOLE_FILE =
  /^\W*(@ts-nocheck|eslint-disable\s*(\*\/|--|$)|mypy:\s*ignore-errors|(ruff|flake8):\s*noqa\s*$|pylint:\s*(skip-file|disable=all)|pyright:\s*basic|(istanbul|c8|v8) ignore file|biome-ignore-all|lint:file-ignore)|^#!\[allow\(.*\b(warnings|unused|clippy::all)\b/;
/** The group holds what follows: the rules that it is for, and any reason. */
const ONE_PLACE =
  /(?:^\W*|#\s*)(?:@ts-ignore|@ts-expect-error|eslint-disable(?:-next-line|-line)?|biome-ignore|(?:type|pyright):\s*ignore|noqa|nosec|pylint:\s*disable|nolint|lint:ignore)\b(.*)|^#!?\[allow(\(.*)/s;
const REASON = /( -- |#|\/\/|: |reason\s*=)\s*\W?[a-z]+ [a-z]/i;

function suppressionsIn(source: SourceFile) {
  const attributes = source.language === "rust" ? source.root.all("annotation") : [];
  return [...source.comments, ...attributes].flatMap((node) => {
    const [match, inComment, inAttribute] = ONE_PLACE.exec(node.text) ?? [];
    const wholeFile = WHOLE_FILE.test(node.text);
    if ((!match && !wholeFile) || source.isTestOnly(node)) return [];
    const rest = (inComment ?? inAttribute ?? "").replace(/\*\/$/, "").trim();
    const hasReason = REASON.test(rest) || (node.text.includes("@ts-") && /\w+ \w+/.test(rest));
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
