// The old tests that a change may have weakened: by editing them, or something that they use.
import type { SourceFile } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import { type ChangedFile, type ChangeText, surplus } from "../reading/change.js";
import type { Definition, Suspect } from "./edited-test.js";
import { originsOf } from "./experiment.js";
import { contextOf, editedSupport } from "./support.js";
import { type Surroundings, usersOf } from "./users.js";

/** Whether a result is from this file, but from no test that the parser knows, as when a wrapper declares it. */
const isUnplaced = (result: TestResult, source: SourceFile) =>
  result.file === source.path &&
  (!result.group || (result.outcome === "passed" && !result.names?.length)) &&
  originsOf(result, source).length === 0;

/** Whether a result comes from a suspect, or from a test inside it. */
export function isOf(result: TestResult, { source, definition }: Suspect): boolean {
  if (definition.names.length === 0) return isUnplaced(result, source);
  const isInside = (each: Definition) =>
    definition.line <= each.line && each.endLine <= definition.endLine && each.names.length > definition.names.length;
  return originsOf(result, source).some((each) => each === definition || isInside(each));
}

interface Snapshot {
  /** The test's names, and any hint after them. */
  title: string;
  text: string;
  line: number;
}

const parsedSnapshots = new WeakMap<ChangedFile, Snapshot[][]>();

function snapshotsIn(file = ""): Snapshot[] {
  let next = 1;
  return file.split(/^(?=exports\[`)/m).flatMap((entry) => {
    const line = next;
    next += entry.split("\n").length - 1;
    const title = /^exports\[`(.*?)(?: \d+)?`\] =/s.exec(entry)?.[1]?.replace(/\\(.)/g, "$1");
    return title === undefined ? [] : { title, text: entry.trim(), line };
  });
}

/** The snapshots of these results, before and after. Undefined if it is no file of Jest's or Vitest's snapshots. */
export function snapshotsOf(cause: ChangedFile, results: readonly TestResult[]): Snapshot[][] | undefined {
  if (!cause.path.endsWith(".snap")) return undefined;
  const sides = parsedSnapshots.get(cause) ?? [cause.before, cause.after].map((text) => snapshotsIn(text));
  parsedSnapshots.set(cause, sides);
  if (!sides[0]?.length) return undefined;
  // Vitest joins names in the first way, and Jest in the second.
  const titles = results.flatMap(({ names = [] }) => [names.join(" > "), names.join(" ")]);
  const isOwn = ({ title }: Snapshot) =>
    titles.some((own) => title.startsWith(own) && (own === "" || /^($| > |: )/.test(title.slice(own.length))));
  return sides.map((side) => side.filter(isOwn));
}

/** The whole file as one test, to stand for the results that have no definition. */
function unplacedIn(source: SourceFile, results: readonly TestResult[]): Definition[] {
  const { root } = source;
  const whole = { names: [], fingerprint: "", skipped: false, line: root.line, endLine: root.endLine, nodes: [root] };
  return results.some((result) => isUnplaced(result, source)) ? [whole] : [];
}

export async function suspectTests(
  change: ChangeText,
  oldResults: readonly TestResult[],
  around: Omit<Surroundings, "testFiles">,
): Promise<Suspect[]> {
  const { files } = change;
  const bodies = files.flatMap(({ now }) => now?.tests ?? []);
  const suspects: Suspect[] = [];
  const testFiles = [...new Set(oldResults.flatMap(({ file }) => file ?? []))];
  for (const cause of files) {
    const { old, now, isTest, path } = cause;
    if (!isTest && !old?.tests.length) continue;
    const edited = new Set(surplus(old?.tests ?? [], bodies, ({ fingerprint }) => fingerprint));
    // A new file can affect old tests only if the runner loads it by convention.
    const isConventional = /(^|\/)conftest\.py$|__mocks__/.test(path);
    const shared =
      old || now
        ? (old !== undefined || isConventional) && editedSupport(cause).length > 0
        : cause.before !== undefined;
    for (const definition of old?.tests ?? []) {
      const isSame = ({ fingerprint }: Definition) => fingerprint === definition.fingerprint;
      const home = now?.tests.some(isSame) ? undefined : files.find((file) => file.now?.tests.some(isSame));
      const moved = home?.now?.tests.find(isSame);
      const stayed = now?.tests.find((each) => isSame(each) && each.names.join() === definition.names.join());
      // A test that moves may meet other helpers under the same names.
      const isDoubted =
        old && home?.now && moved
          ? contextOf(old, definition, isTest) !== contextOf(home.now, moved, home.isTest)
          : shared && !(old && now && stayed && contextOf(old, definition, isTest) === contextOf(now, stayed, isTest));
      const direct = edited.has(definition);
      if (old && (direct || isDoubted)) suspects.push({ source: old, definition, direct, cause: home ?? cause });
    }
    if (old && shared && isTest)
      suspects.push(
        ...unplacedIn(old, oldResults).map((definition) => ({ source: old, definition, direct: false, cause })),
      );
    for (const { source, isAffected } of shared && isTest
      ? await usersOf(cause, change, { ...around, testFiles })
      : []) {
      const hasSnapshot = (definition: Definition) => {
        if (!path.endsWith(".snap")) return true;
        const own = oldResults.filter((result) => isOf(result, { source, definition, direct: false, cause }));
        const [before, after = []] = snapshotsOf(cause, own) ?? [];
        return !before || surplus(before, after, ({ text }) => text).length > 0;
      };
      const definitions = [...source.tests, ...unplacedIn(source, oldResults)].filter(isAffected).filter(hasSnapshot);
      suspects.push(...definitions.map((definition) => ({ source, definition, direct: false, cause })));
    }
  }
  return suspects;
}
