// A project's tests, as their source defines them.
import { isCopied } from "@counterfoil/mutate/internal";
import { languageOf, type SourceFile } from "@counterfoil/syntax";

/** One version of a project's files. */
export interface ProjectFiles {
  paths: readonly string[];
  /** Whether the path is that of a test, or of its data. */
  isTest(path: string): boolean;
  /** Empty if there is no such file. */
  text(path: string): Promise<string>;
  /** Gives the same object for a path each time. */
  parse(path: string): Promise<SourceFile | undefined>;
}

export interface WrittenTest {
  /** As its source gives it, before any run. */
  id: string;
  source: SourceFile;
  definition: SourceFile["tests"][number];
}

const SAMPLE = /(^|\/)(_*fixtures_*|test[-_]?data|__snapshots__)\//;
/** Only a run can name the tests in these, since we cannot parse them. */
const OTHER_SOURCE = /\.(kt|scala|groovy|cs|rb|php|exs|swift|dart|c|cc|cpp|sh|bats)$/;

export const idOf = ({ file, names }: { file: string; names: readonly string[] }) =>
  `${file}::${names.join(/\.(py|rs)$/.test(file) ? "::" : " > ")}`;

/** The files that may define tests. */
export async function testFiles(project: ProjectFiles): Promise<string[]> {
  const found: string[] = [];
  for (const path of project.paths.filter((each) => !isCopied(each) && !SAMPLE.test(each))) {
    const isTest = project.isTest(path) && (languageOf(path) !== undefined || OTHER_SOURCE.test(path));
    if (isTest || (path.endsWith(".rs") && /\btest\b/.test(await project.text(path)))) found.push(path);
  }
  return found;
}

/** The tests in these files, or else in all. */
export async function writtenTests(project: ProjectFiles, paths?: readonly string[]): Promise<WrittenTest[]> {
  const found: WrittenTest[] = [];
  for (const file of paths ?? (await testFiles(project))) {
    const source = await project.parse(file);
    if (source)
      found.push(...source.tests.map((definition) => ({ id: idOf({ file, ...definition }), source, definition })));
  }
  return found;
}

/** Whether a test is another, or one of its subtests. */
export const isWithin = (inner: WrittenTest["definition"], outer: WrittenTest["definition"]) =>
  inner === outer ||
  inner.nodes.some((node) => outer.nodes.at(-1)?.contains(node) && inner.names.length > outer.names.length);
