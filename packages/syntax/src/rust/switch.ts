import { type Edit, type Form, type Insertion, type Mutation, rangeOf, type Site } from "../mutation.js";
import type { SyntaxNode } from "../node.js";

const RUNTIME = `
mod __cf {
    extern crate std;
    use self::std::{collections::BTreeSet, env, format, fs, io::Write, sync::Mutex, vec::Vec};
    static STATE: Mutex<Option<(Vec<u32>, BTreeSet<u32>)>> = Mutex::new(None);
    pub fn on(first: u32, count: u32) -> u32 {
        let folder = || env::var("COUNTERFOIL_SWITCH").unwrap_or_default();
        let mut state = STATE.lock().unwrap_or_else(|held| held.into_inner());
        let (on, seen) = state.get_or_insert_with(|| {
            let text = fs::read_to_string(format!("{}/state", folder())).unwrap_or_default();
            (text.lines().next().unwrap_or("").split(' ').filter_map(|word| word.parse().ok()).collect(), BTreeSet::new())
        });
        let place = on.iter().find(|id| first <= **id && **id < first + count).map_or(0, |id| id - first + 1);
        if (place > 0 || on.is_empty()) && seen.insert(first) {
            let _ = fs::OpenOptions::new().append(true).open(format!("{}/hits", folder())).map(|mut log| log.write_all(format!("{}\\n", first).as_bytes()));
        }
        place
    }
}
`;

const on = (node: SyntaxNode, range: string) =>
  `self::${"super::".repeat(node.ancestors().filter(({ type }) => type === "mod_item").length)}__cf::on(${range})`;

/** The original comes first, so that it decides the type, and a mutant of another type is the one that is refused. */
const expression: Form = (node, alternatives) => ({
  before: [` match ${on(node, rangeOf(alternatives))} { 0 => `],
  after: [
    ...alternatives.flatMap((each, at) => [`,\n${at === alternatives.length - 1 ? "_" : at + 1} => `, each]),
    " }",
  ],
});
const statement: Form = (node, all) => ({ before: [`if ${on(node, rangeOf(all))} == 0 { `], after: [" }"] });

/** A function that runs as the program does. A `const fn` may run in the compiler. */
const isLive = (node: SyntaxNode) =>
  node.type === "function_item" &&
  !node.parts.some(({ type, text }) => type === "function_modifiers" && text.includes("const"));

/** Nearer to the edit, a switch would be a place that is written to, a pattern, or a value that lives too briefly. */
function standsAlone({ parent, role, type }: SyntaxNode): boolean {
  if (type.startsWith("let_") || /^(block|match_block|else_clause)$/.test(type)) return false;
  const holder = parent?.type ?? "";
  if (/^(block|expression_statement|return_expression)$/.test(holder)) return true;
  return role === "condition" || role === "right"
    ? /^(if|while|assignment|compound_assignment|match)_/.test(holder)
    : /^(value|body)$/.test(role ?? "") && /^(let_\w+|match_\w+|for_expression|closure_expression)$/.test(holder);
}

function siteOf({ node }: Edit): Site | undefined {
  const around = [node, ...node.ancestors()];
  const item = around.find(({ type }) => type.endsWith("_item"));
  if (!item || !isLive(item)) return undefined;
  if (node.kind === "statement") return { node, form: statement };
  const site = around.find(standsAlone);
  return site && item.contains(site) ? { node: site, form: expression } : undefined;
}

const ALLOW = "#![allow(warnings, unused)] ";

function support(root: SyntaxNode) {
  // The last word on a lint counts, and an item may not stand before these attributes.
  const last = root.parts.findLast(({ type }) => type === "inner_attribute_item");
  return {
    insertions: [
      { at: last?.end ?? 0, text: ALLOW },
      { at: root.end, text: RUNTIME },
    ],
  };
}

function probe(node: SyntaxNode, id: number): Insertion[] {
  const body = isLive(node) ? node.child("body") : undefined;
  const attribute = body?.parts.findLast(({ type }) => type === "inner_attribute_item");
  return body ? [{ at: attribute?.end ?? body.start + 1, text: `${on(node, `${id}, 0`)};` }] : [];
}

export const switching: Pick<Mutation, "siteOf" | "probe" | "support" | "lenient"> = {
  siteOf,
  probe,
  support,
  lenient: (text) => ALLOW + text.replace(/^#!\[(deny|forbid)\(/gm, "#![allow("),
};
