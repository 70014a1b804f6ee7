import { nameOf, type SyntaxNode } from "@counterfoil/syntax";

/** The outermost functions and assignments. */
export function definitionsIn(root: SyntaxNode): SyntaxNode[] {
  const isDefinition = ({ kind }: SyntaxNode) => kind === "function" || kind === "assignment";
  const holdsClass = (node: SyntaxNode) =>
    node.kind === "assignment" && /^(module\.exports|exports)$/.test(node.parts[0]?.text ?? "");
  // A function with no name may be a handler, or may only wrap the file.
  const wraps = (node: SyntaxNode) => node.kind === "function" && !nameOf(node) && node.all("function").some(nameOf);
  const isOuter = (node: SyntaxNode) => isDefinition(node) && !holdsClass(node) && !wraps(node);
  return root
    .walk((node) => !isOuter(node))
    .filter(isOuter)
    .map((node) =>
      node.kind === "assignment" && node.parts.at(-1)?.kind === "function" ? (node.parts.at(-1) ?? node) : node,
    );
}
