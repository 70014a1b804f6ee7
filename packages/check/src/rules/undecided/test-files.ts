import { basename } from "node:path/posix";
import { type SourceFile, signatureOf } from "@counterfoil/syntax";
import type { ChangedFile } from "../../reading/change.js";

const DATA_FOLDER = /(^|\/)(_*(fixtures?|snapshots|mocks)_*|test[_-]?data|node_modules)\//;
/** Such as `a.test.js`, `test_a.py`, `a_spec.rb`, `ATest.java` and `a.bats`. */
const TEST_NAME = /[._-](test|spec)\.\w+$|^test[_-]|[a-z\d](Tests?|Spec|IT)\.\w+$|\.bats$/;

/** Whether a file is something that tests read, however much it looks like code, a manifest or a test. */
export const isTestData = (path: string) => DATA_FOLDER.test(path);

export const isNamedAsTest = (path: string) => TEST_NAME.test(basename(path));

/** Whether more than layout and comments changed. */
export function isEdited({ before, after, old, now }: ChangedFile): boolean {
  const words = (text?: string) => text?.split(/\s+/).join(" ").trim();
  return old && now ? signatureOf(old.root) !== signatureOf(now.root) : words(before) !== words(after);
}

/** A function of the product may be named like a test, so there only the parts that are for tests count. */
export const testsIn = (source: SourceFile | undefined, isTestFile: boolean) =>
  source?.tests.filter(({ nodes }) => isTestFile || nodes.some(source.isTestOnly)) ?? [];
