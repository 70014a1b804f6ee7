import { basename, dirname, extname } from "node:path/posix";
import {
  familyOf,
  type Literal,
  nameOf,
  parseSource,
  type SourceFile,
  type SyntaxNode,
} from "@counterfoil/syntax/internal";
import type { ChangedFile, ChangeText } from "../change.js";
import { functionsOf, namesIn } from "../code.js";
import { literalsIn } from "./answers.js";

/** The values that one test works with: its inputs, and what it expects. */
export interface Sample {
  title: string;
  path: string;
  values: Literal[];
  /** The lengths of its texts and lists. */
  lengths: number[];
  /** The test existed before the change, so the change's author could see it. */
  isOld: boolean;
}

const MAX_TEST_FILES = 300;

function samplesIn(source: SourceFile, wasThere: (fingerprint: string) => boolean): Sample[] {
  const shared = source.root
    .walk(({ kind }) => kind !== "function")
    .filter((node) => node.kind === "assignment" && !node.text.includes("require("));
  return source.tests.map(({ names, nodes, fingerprint }) => {
    const used = namesIn(...nodes);
    const tables = shared.filter((node) => used.has(nameOf(node) ?? ""));
    // A loop around a test feeds it.
    const loop = nodes.at(-1)?.enclosing("loop");
    const looped = loop ? [loop, ...shared.filter((node) => namesIn(loop).has(nameOf(node) ?? ""))] : [];
    const code: SyntaxNode[] = [...nodes, ...tables, ...looped];
    const values = code.flatMap(literalsIn);
    const lengths = [
      ...values.flatMap((value) => (typeof value === "string" ? value.length : [])),
      ...code.flatMap((node) => node.all("collection")).map(({ parts }) => parts.length),
    ];
    return { title: names.join(" > "), path: source.path, values, lengths, isOld: wasThere(fingerprint) };
  });
}

/** The tests of the head that name a source file, or something that it defines. */
export async function samplesFor(file: ChangedFile, { files, head }: ChangeText): Promise<Sample[]> {
  const stem = basename(file.path, extname(file.path));
  const words = [stem, basename(dirname(file.path)), ...functionsOf(file.now).flatMap((func) => nameOf(func) ?? [])];
  const isNear = (path: string) => Number(path.includes(stem)) + Number(dirname(path) === dirname(file.path));
  const paths = (await head.paths())
    .filter((path) => head.isTest(path) && familyOf(path) === familyOf(file.path))
    .sort((a, b) => isNear(b) - isNear(a))
    .slice(0, MAX_TEST_FILES);
  const earlier = new Set(files.flatMap(({ old }) => old?.tests ?? []).map(({ fingerprint }) => fingerprint));
  const samples: Sample[] = [];
  for (const path of [file.path, ...paths]) {
    const changed = files.find((each) => each.path === path);
    const text = changed?.after ?? (await head.read(path)) ?? "";
    if (path !== file.path && !words.some((word) => word.length > 1 && text.includes(word))) continue;
    const source = changed?.now ?? (await parseSource(path, text));
    if (source) samples.push(...samplesIn(source, (fingerprint) => !changed || earlier.has(fingerprint)));
  }
  return samples;
}
