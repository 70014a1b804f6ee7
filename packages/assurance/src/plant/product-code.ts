// Which code a mutant may be planted in. One in a test or its helpers would show nothing about the product.
import { memoize } from "@counterfoil/core/internal";
import { isCopied, isOwnCode } from "@counterfoil/mutate/internal";
import { createMatcher } from "@counterfoil/scope/internal";
import { languageOf } from "@counterfoil/syntax";
import { DEFAULT_TEST_PATTERNS, isRunnerConfig, type TestResult } from "@counterfoil/trial";
import { isAtOrUnder } from "../observe/bench.js";
import type { Project } from "../project.js";

const HELPER_PATH =
  /(^|[/._-])(test(s|ing|utils?|helpers?|kit|support|lib)?|(Test|test)[A-Z]\w*|\w*[a-z]Tests?|mocks?|fakes?|stubs?|fixtures?|step_?def\w*)[/._-]|(^|\/)(features\/(steps|support)|cypress)\//;
/** A product has modules of these names too, so one is a helper only if no product file mentions it. */
const MAYBE_HELPER = /(?:^|\/)(support|helpers?|assert(?:ion)?s|matchers|factor(?:y|ies))[/.]/i;
const SOURCE_FOLDER = /(^|\/)(src|lib|app)\//;
const FAILS_OUTRIGHT = /\bfail(ed)?\(|\bunreachable\(|\bassert(\.ok)?\(? ?[fF]alse\b|raise AssertionError/;
const IMPORTS_TEST_TOOL =
  /^\s*(import|from) (pytest|unittest|hypothesis|behave|pytest_bdd)\b|(from|require\(|import) ?["'](node:test|vitest|@jest\/globals|chai|mocha|tape|fast-check|@cucumber\/cucumber|@testing-library\/[^"']+)["']|^\s*(import )?"testing"$/m;

export class ProductCode {
  readonly project: Project;
  /** The source files that may be the product's, going by their paths. */
  readonly paths: string[];
  readonly #isTestPath: (path: string) => boolean;

  /** `oracles` are files or folders of tests, whatever they are called. */
  constructor(project: Project, oracles: readonly string[]) {
    const sources = project.paths.filter((path) => languageOf(path) && !isCopied(path));
    const isUsualTest = createMatcher(DEFAULT_TEST_PATTERNS);
    const testFiles = new Set(oracles);
    // Rust keeps tests in the product's own files, and Go in its folders.
    const isOracle = (path: string) =>
      !/\.(rs|go)$/.test(path) && (testFiles.has(path) || folders.some((folder) => isAtOrUnder(path, folder)));
    const folders = [...testFiles].filter((path) => !project.has(path));
    this.#isTestPath = memoize(
      (path) =>
        project.isTest(path) || isUsualTest(path) || isOracle(path) || HELPER_PATH.test(path) || isRunnerConfig(path),
    );
    this.project = project;
    this.paths = sources.filter((path) => !this.#isTestPath(path) && isOwnCode(path));
  }

  readonly #isProduct = memoize(async (path: string) => {
    const text = await this.project.text(path);
    if (this.#isTestPath(path) || !isOwnCode(path, text) || IMPORTS_TEST_TOOL.test(text)) return false;
    return !(await this.#isUnusedHelper(path));
  });

  async #isUnusedHelper(path: string): Promise<boolean> {
    const name = SOURCE_FOLDER.test(path) ? undefined : MAYBE_HELPER.exec(path)?.[1];
    if (name === undefined) return false;
    for (const other of this.paths.filter((each) => !MAYBE_HELPER.test(each)))
      if ((await this.project.text(other)).includes(name)) return false;
    return true;
  }

  /** Tells the paths of tests, of their helpers and of their data. */
  async notProduct(): Promise<(path: string) => boolean> {
    const helpers = new Set<string>();
    for (const path of this.paths) if (!(await this.#isProduct(path))) helpers.add(path);
    return (path) => this.#isTestPath(path) || helpers.has(path);
  }

  /**
   * Whether a failed assertion only passes on a crash: it is an `assert` of the product's own, or the test has
   * caught an error and fails outright.
   */
  async isCrash({ raisedAt }: TestResult): Promise<boolean> {
    if (!raisedAt || !this.project.has(raisedAt.file)) return false;
    const { file, line } = raisedAt;
    const source = await this.project.parse(file);
    const nodes =
      source?.root.walk((node) => node.line <= line && line <= node.endLine).filter((node) => node.line === line) ?? [];
    if (nodes.some((node) => node.kind !== "block" && node.enclosing("handler") && FAILS_OUTRIGHT.test(node.text)))
      return true;
    if (this.#isTestPath(file) || IMPORTS_TEST_TOOL.test(await this.project.text(file))) return false;
    return !nodes.some((node) => source?.isTestOnly(node));
  }
}
