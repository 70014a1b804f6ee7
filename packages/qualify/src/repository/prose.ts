import { isUtf8 } from "node:buffer";
import { parseSource, type SyntaxNode } from "@counterfoil/syntax";

const DOCUMENT =
  /\.(md|mdx|markdown|rst|adoc)$|(?<!requirements[^/]*|requirements\/[^/]*|constraints|CMakeLists)\.txt$/i;
const CUSTOMARY =
  /(^|\/)(change(s|_?log)|history|news|releases?|authors|contributors|credits|thanks|licen[cs]e|copying|notice|readme|todo|\.mailmap)(-\w+)?$/i;
const FOLDER = /^(docs?|documentation)\/|(^|\/)(\.changeset|changelogs?(\.d)?|newsfragments|release-?notes)\/[^/]+$/i;

/** Whether a file is written for people: a changelog, a list of authors, a manual. */
export const isProse = (path: string) => DOCUMENT.test(path) || CUSTOMARY.test(path) || FOLDER.test(path);

/** The paths of a fix that tests could be about. In a fix that is all prose, that is every one. */
export function withoutProse(paths: readonly string[]): string[] {
  return paths.every(isProse) ? [...paths] : paths.filter((path) => !isProse(path));
}

const isDocstring = ({ type, parts }: SyntaxNode) =>
  type === "expression_statement" && parts.every(({ kind }) => kind === "string");

/** Whether two versions of a source file differ only in comments, docstrings and layout. */
export async function isSameCode(path: string, one?: Buffer, other?: Buffer): Promise<boolean> {
  const codeOf = async (bytes?: Buffer) => {
    const file = bytes && isUtf8(bytes) ? await parseSource(path, bytes.toString()) : undefined;
    const isDocs = (node: SyntaxNode) => file?.language === "python" && isDocstring(node);
    return file?.root
      .walk((node) => !isDocs(node) && node.kind !== "string")
      .filter((node) => !isDocs(node))
      .map(({ type, kind, text, children }) =>
        children.length > 0 && kind !== "string" ? `${type} ${children.filter((each) => !isDocs(each)).length}` : text,
      )
      .join("\0");
  };
  const code = await codeOf(one);
  return code !== undefined && code === (await codeOf(other));
}
