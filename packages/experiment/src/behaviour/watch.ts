// Both versions of the code, with a watch on each target and a point in each block of those that changed.
import { groupBy } from "@counterfoil/core/internal";
import type { Insertion, SourceFile, SyntaxNode } from "@counterfoil/syntax/internal";
import type { Texts } from "../code.js";
import type { Target } from "./targets.js";

/** A block of a changed function, in either version. */
export interface Point {
  target: Target;
  node: SyntaxNode;
  isOld: boolean;
  isEdited: boolean;
}

export interface Watched {
  targets: Target[];
  /** Each by its place, which is its id. */
  points: Point[];
  texts: { old: Texts; now: Texts };
}

export function watch(targets: Target[], oldFiles: SourceFile[]): Watched {
  const changed = targets.filter(({ edits }) => edits.length > 0);
  const points = changed.flatMap((target) => pointsOf(target, changed));
  const old = {
    ...Object.fromEntries(oldFiles.map(({ path, text }) => [path, text])),
    ...woven(targets, points, true),
  };
  return { targets, points, texts: { old, now: woven(targets, points, false) } };
}

function pointsOf(target: Target, changed: Target[]): Point[] {
  return [target, target.old ?? []].flat().flatMap(({ node: whole, file }, side) => {
    const others = new Set(changed.flatMap(({ node, old }) => [node, old?.node]));
    const blocks = whole.walk((node) => !others.has(node)).filter(({ kind }) => kind === "block");
    const edits = target.edits.filter((edit) => edit.ancestors().at(-1) === file.root && whole.contains(edit));
    const edited = new Set(edits.map((edit) => edit.enclosing("block")));
    return blocks.map((node) => ({
      ...{ target, node, isOld: side === 1 },
      isEdited: edited.has(node) || edits.some((edit) => edit.contains(node)),
    }));
  });
}

function woven(targets: Target[], points: Point[], isOld: boolean): Texts {
  const placed = [
    // At one offset, a point must come before the decorator of a nested function.
    ...points.flatMap(({ target, node, isOld: its }, id) => {
      const own = isOld ? target.old : target;
      return own && its === isOld ? { own, insertions: own.calls.point(node, id) } : [];
    }),
    ...targets.flatMap((target) => {
      const own = isOld ? target.old : target;
      return own ? { own, insertions: own.calls.watch(own.node, target.id) } : [];
    }),
  ];
  const texts = Array.from(
    groupBy(placed, ({ own }) => own.file),
    ([file, all]) => {
      const support = all[0]?.own.calls.support(file.root) ?? [];
      return [file.path, inserted(file.text, [...all.flatMap(({ insertions }) => insertions), ...support])];
    },
  );
  return Object.fromEntries(texts);
}

function inserted(text: string, insertions: Insertion[]): string {
  const sorted = insertions.toSorted((a, b) => a.at - b.at);
  return (
    sorted.map(({ at, text: added }, n) => text.slice(sorted[n - 1]?.at ?? 0, at) + added).join("") +
    text.slice(sorted.at(-1)?.at ?? 0)
  );
}
