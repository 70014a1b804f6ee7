import { inert } from "./selection.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** HTML or XML that is safe as it is. */
export interface Markup {
  readonly markup: string;
}

type Part = string | number | Markup | readonly Part[] | false | undefined;

/** A template whose strings all stay text, so that no call site can forget to escape one. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: literals.reduce((done, literal, index) => done + render(parts[index - 1]) + literal) };
}

/** Several lines that are already inert. */
export function preformatted(text: string): Markup {
  return { markup: text.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character) };
}

function render(part: Part): string {
  if (part === undefined || part === false) return "";
  if (typeof part !== "object") return preformatted(inert(String(part))).markup;
  return "markup" in part ? part.markup : part.map(render).join("");
}
