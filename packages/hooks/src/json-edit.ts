// Edits of JSON with comments that leave every other character as it is. The parser's own also reformat the lines
// beside an edit, and remove the comments there.
import {
  applyEdits,
  findNodeAtLocation,
  format,
  type JSONPath,
  modify,
  type Node,
  parseTree,
  visit,
} from "jsonc-parser";

const OPTIONS = { allowTrailingComma: true };

/** Undefined removes. */
export function editJson(text: string, path: JSONPath, value: unknown): string {
  if (value !== undefined) return withValue(text, path, value);
  const root = parseTree(text, [], OPTIONS);
  const node = root && findNodeAtLocation(root, path);
  return node ? without(text, node.parent?.type === "property" ? node.parent : node) : text;
}

function withValue(text: string, path: JSONPath, value: unknown): string {
  const [edit] = modify(text, path, value, {});
  if (!edit) return text;
  const compact = applyEdits(text, [edit]);
  const [start, end] = [edit.offset, edit.offset + edit.content.length];
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const style = { insertSpaces: indent[0] === " ", tabSize: indent[0] === " " ? indent.length : 4 };
  // The first member of an object or a list also gets a line break before the closing bracket.
  const isFirst = edit.length === 0 && !edit.content.startsWith(",");
  // The formatter leaves out an edit at the very edge of its range.
  const ours = format(compact, { offset: Math.max(start - 1, 0), length: end - start + 2 }, style).filter(
    ({ offset, length }) => start <= offset && offset + length <= end && (offset < end || isFirst),
  );
  return applyEdits(compact, ours);
}

/** Takes out a member, the space before it, and one comma. */
function without(text: string, { offset, length, parent }: Node): string {
  const siblings = parent?.children ?? [];
  const at = siblings.findIndex((each) => each.offset === offset);
  const commas: number[] = [];
  visit(text, { onSeparator: (mark, place) => void (mark === "," && commas.push(place)) }, OPTIONS);
  const close = (parent?.offset ?? 0) + (parent?.length ?? 0);
  const comma =
    at > 0 ? commas.findLast((each) => each < offset) : commas.find((each) => each >= offset + length && each < close);
  const lead = text.slice(0, offset);
  // A comment that ends the line before must still end there.
  const endsComment = /\/\/.*\s*$/.test(lead.slice(lead.trimEnd().lastIndexOf("\n") + 1));
  const start = endsComment && !/^,?[ \t]*\r?\n/.test(text.slice(offset + length)) ? offset : lead.trimEnd().length;
  return applyEdits(text, [
    { offset: start, length: offset + length - start, content: "" },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: "" }]),
  ]);
}
