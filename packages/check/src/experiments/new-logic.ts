import type { Mutant } from "@counterfoil/mutate";
import { nameOf, type SyntaxNode, signatureOf } from "@counterfoil/syntax";
import { type ChangeText, isProduct, newLines } from "../reading/change.js";
import { definitionsIn, type Unit, type Units } from "./units.js";

/** A unit that the change adds or edits. */
export interface ChangedUnit {
  unit: Unit;
  /** Those on the lines that are new. */
  mutants: Mutant[];
  /** No function or constant had its name before. */
  isNew: boolean;
}

/** A fingerprint that is equal for code that differs only in its names. */
const shapeOf = (node: SyntaxNode) =>
  node
    .walk()
    .filter(({ children, named, type }) => children.length === 0 && (named || !/^[,;()"'`]$/.test(type)))
    .map(({ kind, text, type }) => (kind === "identifier" || /^string_(start|end)/.test(type) ? "_" : text))
    .join(" ");

/** What the change writes anew. Code that was only moved, renamed or laid out again is left out. */
export async function changedUnits({ files }: ChangeText, units: Units): Promise<ChangedUnit[]> {
  const product = files.filter(isProduct);
  const earlier = product.flatMap(({ old }) => (old ? definitionsIn(old.root) : []));
  const signatures = new Set(earlier.map(signatureOf));
  const before = product.map((file) => file.before ?? "").join("\n");
  const present = (await Promise.all(product.map(({ path, now }) => (now ? units.in(path) : [])))).flat();
  const kept = new Set(present.map(({ name }) => name));
  const { oldNames, leavers } = namesAndLeavers(earlier, kept);
  return product.flatMap((file) => {
    const lines = newLines({ ...file, before });
    return present
      .filter(
        ({ source, node }) =>
          source.path === file.path && !signatures.has(signatureOf(node)) && !leavers.has(shapeOf(node)),
      )
      .map((unit) => ({
        unit,
        mutants: unit.mutants.filter(({ line }) => lines.has(line)),
        isNew: !oldNames.has(unit.name),
      }));
  });
}

function namesAndLeavers(earlier: SyntaxNode[], kept: Set<string>) {
  const named = earlier.map((node) => ({ node, name: nameOf(node) ?? "default" }));
  return {
    oldNames: new Set(named.map(({ name }) => name)),
    leavers: new Set(named.filter(({ name }) => !kept.has(name)).map(({ node }) => shapeOf(node))),
  };
}
