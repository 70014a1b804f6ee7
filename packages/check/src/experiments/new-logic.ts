import {
  isDocstring,
  languageAt,
  nameOf,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import { type ChangeText, isProduct, newLines } from "../reading/change.js";
import { definitionsIn } from "./units.js";

/** A function or a constant that the change adds or edits. */
export interface ChangedUnit {
  name: string;
  source: SourceFile;
  node: SyntaxNode;
  /** Those of its lines that are new. */
  lines: number[];
  /** No function or constant had its name before. */
  isNew: boolean;
}

/** A fingerprint that is equal for code that differs only in its names. */
export const shapeOf = (node: SyntaxNode) =>
  node
    .walk()
    .filter(({ children, named, type }) => children.length === 0 && (named || !/^[,;()"'`]$/.test(type)))
    .map(({ kind, text, type }) => (kind === "identifier" || /^string_(start|end)/.test(type) ? "_" : text))
    .join(" ");

const PUNCTUATION = /^([,;(){}]|var|let|const)$/;

/**
 * A fingerprint that a linter's fixes leave as it is: braces around one statement, the keyword of a variable, stated
 * types, docstrings, and the names of the code's own variables.
 */
function logicOf(unit: SyntaxNode): string {
  const { shapes } = languageAt(unit);
  const declared = unit.all("identifier").filter((name) => shapes.declares(name));
  const locals = [...new Set(declared.map(({ text }) => text))];
  const describe = (node: SyntaxNode): string => {
    if (node.kind === "type" || isDocstring(node) || (!node.named && PUNCTUATION.test(node.type))) return "";
    if (node.kind === "identifier" && locals.includes(node.text)) return `#${locals.indexOf(node.text)}`;
    if (node.kind === "string" || node.children.length === 0) return signatureOf(node);
    const leadsType = (child: SyntaxNode, at: number) => !child.named && node.children[at + 1]?.kind === "type";
    const parts = node.children
      .filter((child, at) => !leadsType(child, at))
      .map(describe)
      .filter((part) => part !== "");
    const onlyWraps =
      parts.length === 1 && (node.kind === undefined || /^(block|statements|brackets|statement)$/.test(node.kind));
    return onlyWraps ? parts.join() : `(${node.type} ${parts.join(" ")})`;
  };
  return describe(unit);
}

/** What the change writes anew. Code that was only moved, renamed or tidied is left out. */
export function changedUnits({ files }: ChangeText): ChangedUnit[] {
  const product = files.filter(isProduct);
  const definedIn = (source: SourceFile | undefined) =>
    source ? definitionsIn(source.root).filter((node) => !source.isTestOnly(node)) : [];
  const before = product.map((file) => file.before ?? "").join("\n");
  const kept = new Set(product.flatMap(({ now }) => definedIn(now)).map(nameOf));
  const oldNames = new Set(product.flatMap(({ old }) => definedIn(old)).map(nameOf));
  // Only code that lost a line, or its name, can be the earlier form of code that gained one.
  const earlier = product.flatMap((file) => {
    const lost = [...newLines({ ...file, before: file.after, after: file.before })];
    return definedIn(file.old).filter((node) => lost.some((line) => node.line <= line && line <= node.endLine));
  });
  const signatures = new Set(earlier.map(logicOf));
  const leavers = new Set(earlier.filter((node) => !kept.has(nameOf(node))).map(shapeOf));
  return product.flatMap((file) => {
    const [source, fresh] = [file.now, [...newLines({ ...file, before })]];
    return definedIn(source).flatMap((node) => {
      const lines = fresh.filter((line) => node.line <= line && line <= node.endLine);
      if (!source || lines.length === 0 || signatures.has(logicOf(node)) || leavers.has(shapeOf(node))) return [];
      return {
        name: nameOf(node) ?? `the function on line ${node.line}`,
        source,
        node,
        lines,
        isNew: !oldNames.has(nameOf(node)),
      };
    });
  });
}
