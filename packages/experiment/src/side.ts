// One version of the tests, on the product's code: the tests after a change, say, or those before it.
import { basename, extname, join, relative } from "node:path/posix";
import { groupBy, sha256Hex } from "@counterfoil/core/internal";
import { hidesLoads, isSelectable, isSharedEdit } from "@counterfoil/runners/internal";
import { graftInlineTests } from "@counterfoil/syntax";
import type { Mutated, Replay, Suite, TestResult, TestRun } from "@counterfoil/trial/internal";
import type { ProductCode, Texts } from "./code.js";
import { keyOf } from "./outcome.js";

/** No test is taken to read these, unless they lie among the tests. */
const PROSE =
  /\.(md|mdx|rst|adoc)$|(^|\/)(LICEN[CS]E|AUTHORS|CHANGELOG|CHANGES|NOTICE)[^/]*$|^counterfoil-links\.json$/i;

/** Whether the engine can run a test by itself. An example in a doc comment takes a build of its own. */
export const canRun = (test: TestResult) =>
  test.outcome === "passed" && isSelectable(test) && !test.fingerprint && !test.retried && test.folder === undefined;

/** A tree with some texts in it, ready to be run. */
export interface Stage extends Pick<Mutated, "files" | "replay"> {
  tree: string;
}

export class Side {
  readonly tree: string;
  /** Those that pass with no mutant, and that the engine can run. */
  readonly tests: readonly TestResult[];
  /** All that pass with no mutant. */
  readonly passing: readonly TestResult[];
  readonly suite: Suite;
  readonly #code: ProductCode;
  /** The files of tests. One counts for the tests of another only if that uses it. */
  readonly #holders: ReadonlySet<string>;
  readonly #texts = new Map<string, string>();
  #run: Promise<TestRun> | undefined;
  #digests: Promise<{ support: string; all: string; versions: Map<string, string> }> | undefined;

  constructor(
    suite: Suite,
    code: ProductCode,
    tree: string,
    results: readonly TestResult[],
    testFiles: readonly string[],
  ) {
    this.suite = suite;
    this.#code = code;
    this.tree = tree;
    this.passing = results.filter(({ outcome, runner }) => outcome === "passed" && runner);
    this.#holders = new Set([...this.passing.map(({ file = "" }) => file), ...testFiles]);
    // Tests of one name can only run together, so one stands for them all.
    const namesakes = [...groupBy(results, keyOf).values()];
    this.tests = namesakes.flatMap((same) => (same.every(canRun) ? same.slice(0, 1) : []));
  }

  /** The plain run whose runners are started again. `tests` are run for it if the suite has none. */
  plainRun(tests: readonly TestResult[]): Promise<TestRun> {
    const files = [...new Set(tests.map(({ file }) => file))];
    this.#run ??= this.suite.replayable(
      this.tree,
      files.map((file) => ({ file })),
    );
    return this.#run;
  }

  /**
   * Leaves out the tests that were seen to load none of these files, as can be seen where each test file has a thread of
   * its own. A thread with no test file in it may work for any test.
   */
  async mayLoad(paths: ReadonlySet<string>, tests: readonly TestResult[]): Promise<readonly TestResult[]> {
    const { loaded = [] } = await this.plainRun(tests);
    const threadsOf = new Map(loaded.map(({ path, threads }) => [path, threads]));
    const ofTests = new Set([...this.#holders].flatMap((file) => threadsOf.get(file) ?? []));
    // A file that no thread loaded may be part of something that was built.
    const loading = new Set([...paths].flatMap((path) => threadsOf.get(path) ?? ""));
    if ([...loading].some((thread) => thread === "" || !ofTests.has(thread))) return tests;
    const mayLoadOne = ({ file = "" }: TestResult) => threadsOf.get(file)?.some((each) => loading.has(each)) ?? true;
    return tests.filter((test) => hidesLoads(test) || mayLoadOne(test));
  }

  /** Where tests stand in source files, each side keeps its own. */
  async filesWith(texts: Texts): Promise<Record<string, Buffer>> {
    const own = { ...texts };
    const [ours, theirs] = [(await this.#digested()).versions, await this.#code.versions()];
    for (const [path, text] of Object.entries(texts)) {
      if (ours.get(path) !== theirs.get(path))
        own[path] = await graftInlineTests(path, text, await this.#code.text(path, this.tree));
    }
    return this.#code.bytesOf(own);
  }

  /** A digest of all that can decide what the tests of these files do, but for the product's code. */
  async digestOf(tests: readonly TestResult[]): Promise<string> {
    const { support, versions } = await this.#digested();
    const used = new Set<string>();
    for (const [file, [test]] of groupBy(tests, ({ file = "" }) => file)) {
      const text = this.#texts.get(file) ?? (await this.#code.text(file, this.tree));
      this.#texts.set(file, text);
      for (const other of this.#holders) {
        if (
          other === file ||
          text.includes(basename(other, extname(other))) ||
          (test && isSharedEdit(other, "pub", test))
        )
          used.add(other);
      }
    }
    return sha256Hex(support + [...used].sort().map((path) => `${path} ${versions.get(path)}`));
  }

  /** The same for every test, and with the product's code. */
  async wholeDigest(): Promise<string> {
    return (await this.#digested()).all;
  }

  #digested() {
    this.#digests ??= this.#code.source.versions(this.tree).then((versions) => {
      const holders = this.#holders;
      const read = [...versions].filter(([path]) => !PROSE.test(path) || this.#code.isTest(path) || holders.has(path));
      const surroundings = this.suite.surroundings([...versions.keys()]);
      const support = read.filter(([path]) => !holders.has(path) && !this.#code.holds(path));
      return { versions, support: sha256Hex(surroundings + support), all: sha256Hex(surroundings + read) };
    });
    return this.#digests;
  }
}

/** The runner that reported a test's file, or else the nearest of its kind. */
export function launchFor(replay: Replay | undefined, { file = "", runner }: TestResult, dir: string) {
  const own = replay?.launches.filter((launch) => launch.runner === runner) ?? [];
  const distance = ({ cwd }: { cwd: string }) =>
    relative(cwd, join(dir, file))
      .split("/")
      .filter((step) => step === "..").length;
  return (
    own.find(({ files }) => files.includes(file)) ??
    own.toSorted((a, b) => distance(a) - distance(b) || b.cwd.length - a.cwd.length)[0]
  );
}
