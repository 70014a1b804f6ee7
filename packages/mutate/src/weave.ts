// Writes many mutants into one text, each behind a switch, so that a file is compiled and loaded once for all of them.
import type { Insertion, Pieces, Site, SourceFile, SyntaxNode } from "@counterfoil/syntax/internal";
import { applyMutant, editOf, type Mutant } from "./mutant.js";

export interface Switch {
  /** Turns the mutant on. */
  id: number;
  /** What a run logs when it comes to the mutant's place. Mutants of one place share it. */
  site: number;
}

export interface Woven {
  text: string;
  /** Files that must stand in the same folder, by name. */
  besides: Record<string, string>;
  /** The first id that is still free. */
  nextId: number;
}

/** `rank` orders the texts that go in at one offset. */
type Placed = { at: number; rank: number; pieces: Pieces; ids?: number[]; closes?: number[] };

/** Each of these functions logs its id when it is entered, and the root when the file is loaded. */
export function withProbes(file: SourceFile, nodes: readonly SyntaxNode[], firstId: number): Woven {
  const insertions = nodes.flatMap((node, at) => file.mutation.probe(node, firstId + at));
  const { text, besides } = weave(file, insertions.map(plain));
  return { text, besides, nextId: firstId + nodes.length };
}

/**
 * A mutant that is not in `switches` can only be tried as a plain edit. `blame` gives the mutants that a compiler's
 * error at an offset of the text can be laid to.
 */
export function withSwitches(file: SourceFile, mutants: readonly Mutant[], firstId: number) {
  const byNode = new Map<SyntaxNode, (Site & { mutants: Mutant[] })[]>();
  for (const mutant of mutants) {
    const edit = editOf.get(mutant);
    const site = edit && file.mutation.siteOf(edit);
    if (!site) continue;
    const here = byNode.get(site.node) ?? [];
    const known = here.find(({ form }) => form === site.form);
    if (known) known.mutants.push(mutant);
    else byNode.set(site.node, [...here, { ...site, mutants: [mutant] }]);
  }

  const switches = new Map<Mutant, Switch>();
  const byId = new Map<number, Mutant>();
  let nextId = firstId;
  const placed = [...byNode.values()].flat().flatMap(({ node, form, mutants: own }): Placed[] => {
    const site = nextId;
    const alternatives = own.map((mutant) => {
      switches.set(mutant, { id: nextId, site });
      byId.set(nextId, mutant);
      const within = { ...mutant, start: mutant.start - node.start, end: mutant.end - node.start };
      return { id: nextId++, text: applyMutant(node.text, within) };
    });
    const { before, after = [], isInside } = form(node, alternatives);
    const ids = alternatives.map(({ id }) => id);
    // Of the sites at one node, that which drops it from a list is outermost, and then that which changes its value.
    const edit = own[0] && editOf.get(own[0]);
    const depth = 3 * node.ancestors().length + (edit?.end !== undefined ? 1 : edit?.change ? 2 : 3);
    return [
      { at: node.start + (isInside ? 1 : 0), rank: depth, pieces: before, ids },
      { at: node.end, rank: -depth, pieces: after, closes: ids },
    ];
  });

  const { spans, ...woven } = weave(file, placed);
  const blame = (offset: number) => {
    const holders = spans.filter(({ start, end }) => start <= offset && offset < end);
    const innermost = holders.sort((a, b) => b.start - a.start)[0];
    return innermost?.ids.flatMap((id) => byId.get(id) ?? []) ?? [];
  };
  return { ...woven, nextId, switches, blame };
}

const plain = ({ at, text }: Insertion): Placed => ({ at, rank: 0, pieces: [text] });

function weave(file: SourceFile, placed: Placed[]) {
  const { insertions, besides = {} } = file.mutation.support(file.root);
  const around = insertions.map((each) => ({ ...plain(each), rank: each.at === file.root.end ? Infinity : -Infinity }));
  const all = [...around, ...placed].sort((a, b) => a.at - b.at || a.rank - b.rank);
  const spans: { start: number; end: number; ids: number[] }[] = [];
  const opened = new Map<number[], number>();
  let [text, from] = ["", 0];
  for (const { at, pieces, ids, closes } of all) {
    text += file.text.slice(from, at);
    from = at;
    if (ids) opened.set(ids, text.length);
    for (const piece of pieces) {
      if (typeof piece !== "string")
        spans.push({ start: text.length, end: text.length + piece.text.length, ids: [piece.id] });
      text += typeof piece === "string" ? piece : piece.text;
    }
    if (closes) spans.push({ start: opened.get(closes) ?? 0, end: text.length, ids: closes });
  }
  return { text: text + file.text.slice(from), besides, spans };
}
