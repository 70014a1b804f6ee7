import { groupBy } from "@counterfoil/core";
import type { Outcome, TestResult } from "@counterfoil/runners";

/** What is needed to tell where a test stands among the groups. */
type Placed = Omit<TestResult, "outcome">;

const titleOf = ({ key, id }: Placed) => key?.slice(0, key.indexOf("\0")) ?? id;
const addressOf = (file: string, names: readonly string[]) => [file, ...names].join("\0");

/** The groups that could hold a test: by the parts of its id, and by its file and names. */
function enclosingOf(test: Placed): string[] {
  const { file, names = [] } = test;
  const byId = [...titleOf(test).matchAll(/::| > /g)].map(({ index }) => titleOf(test).slice(0, index));
  return file === undefined ? byId : [...byId, ...names.map((_, depth) => addressOf(file, names.slice(0, depth)))];
}

const ownNamesOf = (group: Placed) => [
  titleOf(group),
  ...(group.file ? [addressOf(group.file, group.names ?? [])] : []),
];

const isInFolder = (test: Placed, { folder = "", runner }: Placed) =>
  (test.runner ?? runner) === runner && (test.file ?? "").startsWith(folder);

/** One run's results, for looking up a test and the groups around it. */
export class ResultIndex {
  readonly tests: readonly TestResult[];
  readonly #byId: Map<string, TestResult>;
  readonly #groups: Map<string, { group: TestResult }[]>;
  readonly #folders: TestResult[];
  #members: Map<string, { test: TestResult }[]> | undefined;

  constructor(tests: readonly TestResult[] | null) {
    this.tests = tests ?? [];
    this.#byId = new Map(this.tests.map((test) => [test.id, test]));
    const groups = this.tests.filter(({ group, folder }) => group && folder === undefined);
    const named = groups.flatMap((group) => ownNamesOf(group).map((name) => ({ name, group })));
    this.#groups = groupBy(named, ({ name }) => name);
    this.#folders = this.tests.filter(({ folder }) => folder !== undefined);
  }

  get(id: string): TestResult | undefined {
    return this.#byId.get(id);
  }

  /** The entries for files and groups that hold a test, whether or not this run reported the test. */
  groupsAround(test: Placed): TestResult[] {
    const names = this.#groups.size > 0 ? enclosingOf(test) : [];
    const named = names.flatMap((name) => this.#groups.get(name) ?? []).map(({ group }) => group);
    const groups = [...new Set(named), ...this.#folders.filter((group) => isInFolder(test, group))];
    return groups.filter(({ id }) => id !== test.id);
  }

  /** The tests of this run that lie in a group, or in a test that has subtests. */
  membersOf(group: Placed): TestResult[] {
    if (group.folder !== undefined) return this.tests.filter((test) => test.id !== group.id && isInFolder(test, group));
    this.#members ??= groupBy(
      this.tests.flatMap((test) => enclosingOf(test).map((name) => ({ name, test }))),
      ({ name }) => name,
    );
    const members = ownNamesOf(group).flatMap((name) => this.#members?.get(name) ?? []);
    return [...new Set(members.map(({ test }) => test))];
  }

  /** The file, class or package whose failure to load, build or set up kept a test from running. */
  hiderOf(test: Placed): TestResult | undefined {
    // A file that got as far as reporting a test did load; it crashed later.
    const didLoad = (group: TestResult) =>
      !group.names?.length && group.folder === undefined && this.membersOf(group).some((member) => !member.group);
    return this.groupsAround(test).find((group) => group.group === "unloadable" && !didLoad(group));
  }

  /** How a test fared. One that a failure hid has failed, and a group that gave way to its tests has passed. */
  outcomeOf(test: Placed): Outcome | undefined {
    const own = this.#byId.get(test.id)?.outcome;
    if (own === "passed" || own === "failed") return own;
    if (this.hiderOf(test)) return "failed";
    if (own || this.groupsAround(test).some(({ outcome }) => outcome === "skipped")) return "skipped";
    return test.group && this.membersOf(test).some(({ outcome }) => outcome !== "skipped") ? "passed" : undefined;
  }
}
