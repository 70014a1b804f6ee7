// The versions that a lock file pins.
import { basename } from "node:path/posix";
import { parseAllDocuments } from "yaml";
import { entriesOf, listOf, parseDocument, valueAt } from "../reading/documents.js";
import type { Ecosystem } from "./declared.js";

export type Pin = [name: string, version: unknown];

/** `name@1.2.3`, and pnpm's `/name@1.2.3(peer@4)` and older `/name/1.2.3_peer@4`. */
const NAME_AND_VERSION = /^\/?((?:@[^/]+\/)?[^@/]+)[@/](?:npm:)?(\d[^(_]*)/;

function pinOf(key: unknown): Pin[] {
  const [, name, version] = NAME_AND_VERSION.exec(String(key)) ?? [];
  return name ? [[name, version]] : [];
}

function npm(document: unknown): Pin[] {
  const nested = (entry: unknown): Pin[] =>
    entriesOf(valueAt(entry, "dependencies")).flatMap(([name, inner]) => [
      [name, valueAt(inner, "version")],
      ...nested(inner),
    ]);
  const packages = entriesOf(valueAt(document, "packages"));
  if (packages.length === 0) return nested(document);
  return packages
    .filter(([path]) => path.includes("node_modules/"))
    .map(([path, entry]) => [
      String(valueAt(entry, "name") ?? path.split("node_modules/").at(-1)),
      valueAt(entry, "version"),
    ]);
}

function yarn(text: string): Pin[] {
  if (/^__metadata:/m.test(text))
    return entriesOf(parseDocument("yarn.yaml", text)).flatMap(([, entry]) => pinOf(valueAt(entry, "resolution")));
  // Yarn 1 has a format of its own.
  const entries = text.matchAll(/^"?(@?[^@\s"]+)@.*:\r?\n\s+version "(.*)"/gm);
  return [...entries].map(([, name = "", version]) => [name, version]);
}

const pnpm = (text: string) =>
  parseAllDocuments(text, { logLevel: "silent", uniqueKeys: false })
    .flatMap((document) => entriesOf(valueAt(document.toJS(), "packages")))
    .flatMap(([key]) => pinOf(key));

/** uv also lists the project itself, whose version says nothing about what is installed. */
const toml = (text: string, key: string) =>
  listOf(valueAt(parseDocument("lock.toml", text), key))
    .filter((entry) => !valueAt(entry, "source", "editable") && !valueAt(entry, "source", "virtual"))
    .map((entry): Pin => [String(valueAt(entry, "name")), valueAt(entry, "version")]);

const json = (text: string) => parseDocument("lock.json", text);

const pipenv = (text: string) =>
  entriesOf(json(text))
    .flatMap(([, list]) => entriesOf(list))
    .map(([name, entry]): Pin => [name, /^==(.*)/.exec(String(valueAt(entry, "version")))?.[1]]);

const bun = (text: string) =>
  entriesOf(valueAt(json(text), "packages")).flatMap(([, entry]) => pinOf(listOf(entry)[0]));

interface LockFormat {
  name: RegExp;
  ecosystem: Ecosystem;
  pins(text: string): Pin[];
}

const FORMATS: LockFormat[] = [
  { name: /^(package-lock|npm-shrinkwrap)\.json$/, ecosystem: "node", pins: (text) => npm(json(text)) },
  { name: /^pnpm-lock\.yaml$/, ecosystem: "node", pins: pnpm },
  { name: /^yarn\.lock$/, ecosystem: "node", pins: yarn },
  { name: /^bun\.lock$/, ecosystem: "node", pins: bun },
  { name: /^(uv|poetry|pdm)\.lock$/, ecosystem: "python", pins: (text) => toml(text, "package") },
  { name: /^pylock(\..*)?\.toml$/, ecosystem: "python", pins: (text) => toml(text, "packages") },
  { name: /^Pipfile\.lock$/, ecosystem: "python", pins: pipenv },
];

export const lockFormatOf = (path: string) => FORMATS.find(({ name }) => name.test(basename(path)));
