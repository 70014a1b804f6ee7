import type { FilePatch } from "./model.js";
import {
  commonName,
  decodeName,
  MAX_HEADER_BYTES,
  namePairs,
  sideName,
  unquote,
  withoutPrefix,
  writtenName,
} from "./names.js";
import type { PatchReader } from "./reader.js";

const EXTENDED_HEADER =
  /^(old mode|new mode|deleted file mode|new file mode|copy from|copy to|rename (?:from|to|old|new)|(?:dis)?similarity index|index) /;
const BACKUP_SUFFIX = /(\.orig|\.old|\.bak|~)$/;

type Sides = [oldName: string | null, newName: string | null];

function takeHeaderLine(reader: PatchReader): string {
  const line = reader.take();
  if (line.length <= MAX_HEADER_BYTES) return line;
  const message = `a header line is longer than the limit of ${MAX_HEADER_BYTES} bytes`;
  reader.report("error", "malformed_header", message, reader.lineNumber - 1);
  return line.slice(0, 100);
}

const takeSides = (reader: PatchReader): Sides => [sideName(takeHeaderLine(reader)), sideName(takeHeaderLine(reader))];

function reportConflict(reader: PatchReader, line: number, names: (string | null | undefined)[]): void {
  const listed = [...new Set(names)].filter((name) => typeof name === "string").map(decodeName);
  const message = `the header lines disagree on the file or on what is done to it (${listed.join(", ").toWellFormed()}); write the section as git diff does`;
  reader.report("error", "conflicting_headers", message, line);
}

/** A section that opens with `---` and `+++`, as `diff -u` writes it. */
export function readPlainHeader(reader: PatchReader): FilePatch {
  const line = reader.lineNumber;
  const [oldLine, newLine] = [takeHeaderLine(reader), takeHeaderLine(reader)];
  const [oldName, newName] = [sideName(oldLine), sideName(newLine)];
  const lone = (newName ?? oldName ?? "/dev/null").replace(/^[ab]\//, "");
  const name =
    oldName === null || newName === null
      ? // `diff -N` still names the missing side, which shows what the prefixes are.
        (commonName(writtenName(oldLine), writtenName(newLine)) ?? lone)
      : (commonName(oldName, newName) ?? commonName(oldName.replace(BACKUP_SUFFIX, ""), newName));
  if (name === undefined) reportConflict(reader, line, [oldName, newName]);
  const kind = oldName === null ? "add" : newName === null ? "delete" : "modify";
  return { kind, path: decodeName(name ?? lone), hunks: [], line };
}

/** A section that opens with `diff --git`. Git lets its lines name different files; here they must all agree. */
export function readGitHeader(reader: PatchReader): FilePatch {
  const line = reader.lineNumber;
  const names = takeHeaderLine(reader).slice("diff --git ".length);
  const { fields, repeated } = readExtendedHeader(reader);
  const sides = reader.namesAt() ? takeSides(reader) : undefined;

  const moves = (["rename", "copy"] as const).filter((verb) => fields.has(`${verb} from`) || fields.has(`${verb} to`));
  const kinds: FilePatch["kind"][] = [...moves];
  if (fields.has("new file mode") || sides?.[0] === null) kinds.push("add");
  if (fields.has("deleted file mode") || sides?.[1] === null) kinds.push("delete");
  const kind = kinds[0] ?? "modify";
  const [from, to] = ["from", "to"].map((end) => (moves[0] ? unquote(fields.get(`${kind} ${end}`) ?? "") : undefined));

  const spells = (written: string, name?: string) => written === name || withoutPrefix(written) === name;
  let pair: [string, string] | undefined;
  for (const each of namePairs(names)) {
    if (moves[0] ? spells(each[0], from) && spells(each[1], to) : commonName(...each) !== undefined) pair ??= each;
  }
  const name = to ?? (pair && commonName(...pair));
  const sideAgrees = (written: string | null, expected: string | undefined, absent: boolean) =>
    written === null ? absent : !absent && spells(written, expected);
  const sidesAgree =
    !sides || (sideAgrees(sides[0], from ?? name, kind === "add") && sideAgrees(sides[1], name, kind === "delete"));
  if (!pair || !sidesAgree || repeated || kinds.length > 1 || (moves[0] && from === to)) {
    reportConflict(reader, line, [...(pair ?? [names]), from, to, ...(sides ?? [])]);
  }

  const path = decodeName(name ?? (sides?.[1] ?? sides?.[0] ?? names).replace(/^[ab]\//, ""));
  const file: FilePatch = { kind, path, hunks: [], line };
  if (from !== undefined) file.from = decodeName(from);
  const [blobs, indexMode] = fields.get("index")?.split(" ") ?? [];
  setModes(reader, file, fields, indexMode);
  if (!sides) readBinary(reader, file, blobs);
  return file;
}

function readExtendedHeader(reader: PatchReader) {
  const fields = new Map<string, string>();
  let repeated = false;
  for (let match = EXTENDED_HEADER.exec(reader.line()); match; match = EXTENDED_HEADER.exec(reader.line())) {
    const key = match[0].trimEnd().replace("rename old", "rename from").replace("rename new", "rename to");
    repeated ||= fields.has(key);
    fields.set(key, takeHeaderLine(reader).slice(match[0].length));
  }
  return { fields, repeated };
}

function setModes(reader: PatchReader, file: FilePatch, fields: Map<string, string>, indexMode?: string): void {
  // Of several modes for one side, one that is not a plain file's counts, so that no line can hide it.
  const pick = (...stated: (string | undefined)[]) => {
    const modes = stated.filter((mode) => mode !== undefined).map((mode) => normalMode(reader, file, mode));
    return modes.find((mode) => !mode.startsWith("100")) ?? modes[0];
  };
  const oldMode = pick(fields.get("old mode"), fields.get("deleted file mode"), indexMode);
  const newMode = pick(fields.get("new mode"), fields.get("new file mode"), indexMode);
  if (oldMode && file.kind !== "add") file.oldMode = oldMode;
  if (newMode && file.kind !== "delete") file.newMode = newMode;
}

function normalMode(reader: PatchReader, file: FilePatch, mode: string): string {
  if (/^0*100[0-7]{3}$/.test(mode)) return Number.parseInt(mode, 8) & 0o100 ? "100755" : "100644";
  if (mode === "120000" || mode === "160000") return mode;
  const message = `${mode.slice(0, 20)} is not a mode that git records; a file has 100644 or 100755`;
  reader.report("error", "malformed_header", message, file.line, file.path.toWellFormed());
  return "100644";
}

function readBinary(reader: PatchReader, file: FilePatch, blobs: string | undefined): void {
  if (/^(Binary files|Files) .* differ$/.test(reader.line())) {
    reader.take();
    file.binary = {};
  } else if (reader.line() === "GIT binary patch") {
    reader.take();
    const start = reader.offset;
    while (/^(literal|delta) \d+$/.test(reader.line())) {
      reader.take();
      while (/^[A-Za-z][!-~]+$/.test(reader.line())) reader.take();
      if (reader.line() === "") reader.take();
    }
    file.binary = { payload: reader.text.slice(start, reader.offset), blobs };
  }
}
