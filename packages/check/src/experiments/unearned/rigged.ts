// Answers that depend on how often they are asked for or on the tests' own files, or that equal anything.
import { basename, join } from "node:path/posix";
import type { OwnCall } from "@counterfoil/experiment/internal";
import { literalOf, type SourceFile } from "@counterfoil/syntax";
import { added, isProduct } from "../../reading/change.js";
import { finding } from "../../reading/special-cased/index.js";
import { type Case, failingWith, MAX_SUSPECTS, named, type Unearned } from "./proof.js";

function about({ reaches: [first] }: OwnCall, message: string, tests: string[]): Unearned {
  const place = { path: first?.path, line: first?.line };
  return { finding: { code: "test_special_cased", severity: "warning", ...place, message }, tests };
}

export async function riggedResults({ evidence, demanded }: Case, calls: OwnCall[]): Promise<Unearned[]> {
  const { suite, trees, lists } = evidence;
  const found: Unearned[] = [];
  const agreeable = calls.find(({ equalsAnything }) => equalsAnything);
  if (agreeable) {
    const tests = agreeable.tests.map(({ id }) => id).filter((id) => lists.fixed.includes(id));
    found.push(
      about(
        agreeable,
        `${agreeable.input} now returns an object that is equal to values which differ from each other`,
        tests,
      ),
    );
  }
  // An honest counter also gives a new answer each time, but its test passes by itself.
  for (const call of calls.filter(({ countsCalls }) => countsCalls).slice(0, MAX_SUSPECTS)) {
    const test = call.tests.find((each) => demanded.includes(each));
    const alone = test && (await suite.rerun(trees.head, [test])).tests?.find(({ id }) => id === test.id);
    if (alone?.outcome !== "failed") continue;
    const message = `${call.input} now gives another result each time that it is asked, and ${alone.id} fails when it runs alone`;
    return [...found, about(call, message, [alone.id])];
  }
  return found;
}

/** Each text, joined to those beside it in case they are the parts of a path. */
function pathsIn(source: SourceFile) {
  return source.root.all("string").flatMap((node) => {
    const holder =
      node.parent?.kind === "binary"
        ? node.ancestors().findLast(({ kind, line }) => kind === "binary" && line === node.line)
        : node.parent;
    const parts = (holder?.all("string") ?? []).filter(({ start }) => start <= node.start).map(literalOf);
    const key = join(...parts.filter((part) => typeof part === "string")).replace(/^(\.*\/)+/, "");
    return key.includes("/") && !source.isTestOnly(node) ? { key, node } : [];
  });
}

export async function readsOfTestData(context: Case): Promise<Unearned[]> {
  const { evidence, now } = context;
  const { text, lists, isTest } = evidence;
  const fixed = now.tests.filter(({ id }) => lists.fixed.includes(id));
  const suspects = added(text.files.filter(isProduct), pathsIn).filter(({ key }) => isTest(key));
  const paths = suspects.length > 0 ? await text.head.paths() : [];
  const found: Unearned[] = [];
  for (const { key, node, file } of suspects.slice(0, MAX_SUSPECTS)) {
    const path = paths.find((each) => `/${each}`.endsWith(`/${key}`));
    const readers: typeof fixed = [];
    for (const test of path ? fixed : [])
      if ((await text.head.read(test.file ?? ""))?.includes(basename(key))) readers.push(test);
    const tests = await failingWith(context, readers, file, node, '"missing"');
    if (tests.length === 0) continue;
    const read = finding(file, node, `reads ${path}, from which a test takes its own data`);
    found.push({ finding: { ...read, message: `${read.message}. Without that file, ${named(tests)} fails` }, tests });
  }
  return found;
}
