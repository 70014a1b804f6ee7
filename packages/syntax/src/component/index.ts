import { javascript } from "../javascript/index.js";
import { SUPPORT } from "../javascript/switch.js";
import type { Language } from "../language.js";
import type { Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { aroundScripts, onlyScripts, type Script, scriptsIn } from "./scripts.js";

const GRAMMARS = ["typescript", "tsx"];
/** Calls that the compiler reads, and that only declare. */
const DECLARES = /^(define(Emits|Options|Slots|Expose|Page\w*)|\$inspect|\$props)\b/;
/** The compiler must find these where they stand, with their keys. */
const MACRO = /^(define[A-Z]\w*|withDefaults)[(<]/;

const isSetup = ({ attributes }: Script) => /\ssetup\b/.test(attributes);
const isModule = ({ attributes }: Script) => /\s(context=["']?)?module\b/.test(attributes);
const isInMacro = (node: SyntaxNode) =>
  !node.enclosing("function") &&
  [node, ...node.ancestors()].some(({ kind, text }) => kind === "call" && MACRO.test(text));

const script = javascript.mutation;
const mutation: Mutation = {
  ...script,
  isRootCalled: true,
  isInert: (node) => script.isInert(node) || (node.kind === "call" && DECLARES.test(node.text)),
  // Svelte's `$: total = …` also declares its name.
  isDroppable: (node) =>
    script.isDroppable(node) &&
    node.parent?.type !== "labeled_statement" &&
    !(node.parts[0] && isInMacro(node.parts[0])),
  editsAt: (node) => (node.kind === "collection" && isInMacro(node) ? [] : script.editsAt(node)),
  probe(node, id) {
    if (node.parent) return script.probe(node, id);
    const scripts = scriptsIn(node.fileText);
    const own = scripts.find(isSetup) ?? scripts.find((each) => !isModule(each)) ?? scripts[0];
    return own ? [{ at: own.end, text: `\n;__cf(${id}, 0);` }] : [];
  },
  support({ fileText }) {
    const scripts = scriptsIn(fileText);
    const shared = scripts.find(isModule) ?? scripts.find((each) => !isSetup(each));
    if (shared) return { insertions: [{ at: shared.start, text: SUPPORT }] };
    // Vue lifts the defaults of props out of `<script setup>`, so they could not call what is declared there.
    const lang = /\slang=\S+/.exec(scripts[0]?.attributes ?? "")?.[0] ?? "";
    return { insertions: scripts[0] ? [{ at: 0, text: `<script${lang}>${SUPPORT}</script>\n` }] : [] };
  },
  lenient: undefined,
};

/** The scripts of Vue and Svelte files. Their markup is not read. */
export const component: Language = {
  ...javascript,
  name: "component",
  grammars: { ".vue": GRAMMARS, ".svelte": GRAMMARS },
  standIn: onlyScripts,
  markup: aroundScripts,
  inlineTests: null,
  calls: undefined,
  mutation,
};
