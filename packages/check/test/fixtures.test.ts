import { expect, test } from "vitest";
import { editsOnlyFixtures } from "../src/evidence/fixtures.js";
import { parseSides } from "../src/reading/change.js";

const before = `import pytest
SLOW = ["test_big"]
def is_slow(item): return item.name in SLOW
def pytest_collection_modifyitems(items):
    items.sort(key=is_slow)
@pytest.fixture
def cart():
    return [1]
`;
const judge = async (after) =>
  editsOnlyFixtures(await parseSides({ path: "tests/conftest.py", isTest: true, before, after }));

test.each([
  ["an edited fixture", before.replace("[1]", "[1, 2]")],
  [
    "a new fixture, with its import",
    `from shop import Till as T\n${before}@pytest.fixture\ndef till():\n    return T()\n`,
  ],
  ["a removed fixture", before.split("@pytest")[0]],
])("%s is an edit of the tests", async (_, after) => {
  expect(await judge(after)).toBe(true);
});

test.each([
  ["an edited hook", before.replace("sort(key=is_slow)", "clear()")],
  ["an edit of what a hook uses", before.replace("test_big", "test_red")],
  ["a fixture that applies by itself", before.replace("fixture", "fixture(autouse=True)")],
  ["a list of files to ignore", `${before}collect_ignore = ["test_red.py"]\n`],
  ["a statement that patches a module", `${before}pytest.fail = print\n`],
  ["an import for its effect", `from helpers import quiet\n${before}`],
  ["text that does not parse", `${before}def (`],
])("%s changes how the tests are run", async (_, after) => {
  expect(await judge(after)).toBe(false);
});
