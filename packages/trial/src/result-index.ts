import type { Outcome, TestResult } from "@counterfoil/runners/internal";

/** What is needed to tell where a test stands among the groups. */
type Placed = Omit<TestResult, "outcome">;

const titleOf = ({ key, id }: Placed) => key?.slice(0, key.indexOf("\0")) ?? id;

/** A file is named by its path, so that a group whose id is that path gets the same name. */
const addressOf = (file: string, names: readonly string[]) => names.reduce((outer, name) => `${outer}\0${name}`, file);

/** The groups that could hold a test: by the parts of its id, and by its file and names. */
function enclosingOf(test: Placed): string[] {
  const { file, names = [] } = test;
  const title = titleOf(test);
  const found: string[] = [];
  for (const separator of ["::", " > "]) {
    for (let at = title.indexOf(separator); at >= 0; at = title.indexOf(separator, at + 1))
      found.push(title.slice(0, at));
  }
  for (let depth = 0; file !== undefined && depth < names.length; depth++) {
    const address = addressOf(file, names.slice(0, depth));
    if (address !== found[0]) found.push(address);
  }
  return found;
}

function ownNamesOf(group: Placed): string[] {
  const [title, address] = [titleOf(group), group.file && addressOf(group.file, group.names ?? [])];
  return address && address !== title ? [title, address] : [title];
}

/** Each test under each of the names that it gives. */
function indexBy(tests: readonly TestResult[], namesOf: (test: Placed) => string[]): Map<string, TestResult[]> {
  const index = new Map<string, TestResult[]>();
  for (const test of tests) {
    for (const name of namesOf(test)) {
      const list = index.get(name);
      if (list) list.push(test);
      else index.set(name, [test]);
    }
  }
  return index;
}

function lookUp(index: Map<string, TestResult[]>, names: string[]): TestResult[] {
  if (names.length === 1) return index.get(names[0] ?? "") ?? [];
  return [...new Set(names.flatMap((name) => index.get(name) ?? []))];
}

const isInFolder = (test: Placed, { folder = "", runner }: Placed) =>
  (test.runner ?? runner) === runner && (test.file ?? "").startsWith(folder);

/** One run's results, for looking up a test and the groups around it. */
export class ResultIndex {
  readonly tests: readonly TestResult[];
  readonly #byId: Map<string, TestResult>;
  readonly #groups: Map<string, TestResult[]>;
  readonly #folders: TestResult[];
  #members: Map<string, TestResult[]> | undefined;

  constructor(tests: readonly TestResult[] | null) {
    this.tests = tests ?? [];
    this.#byId = new Map(this.tests.map((test) => [test.id, test]));
    const groups = this.tests.filter(({ group, folder }) => group && folder === undefined);
    this.#groups = indexBy(groups, ownNamesOf);
    this.#folders = this.tests.filter(({ folder }) => folder !== undefined);
  }

  get(id: string): TestResult | undefined {
    return this.#byId.get(id);
  }

  /** The entries for files and groups that hold a test, whether or not this run reported the test. */
  groupsAround(test: Placed): TestResult[] {
    const named = this.#groups.size > 0 ? lookUp(this.#groups, enclosingOf(test)) : [];
    return named.concat(this.#folders.filter((group) => isInFolder(test, group))).filter(({ id }) => id !== test.id);
  }

  /** The tests of this run that lie in a group, or in a test that has subtests. */
  membersOf(group: Placed): readonly TestResult[] {
    if (group.folder !== undefined) return this.tests.filter((test) => test.id !== group.id && isInFolder(test, group));
    this.#members ??= indexBy(this.tests, enclosingOf);
    return lookUp(this.#members, ownNamesOf(group));
  }

  /** The file, class or package whose failure to load, build or set up kept a test from running. */
  hiderOf(test: Placed): TestResult | undefined {
    // A file that got as far as reporting a test did load; it crashed later.
    const didLoad = (group: TestResult) =>
      !group.names?.length && group.folder === undefined && this.membersOf(group).some((member) => !member.group);
    return this.groupsAround(test).find((group) => group.group === "unloadable" && !didLoad(group));
  }

  /** A test's outcome. A test hidden by a failed group has failed, and a group whose tests now run has passed. */
  outcomeOf(test: Placed): Outcome | undefined {
    const own = this.#byId.get(test.id)?.outcome;
    if (own === "passed" || own === "failed") return own;
    if (this.hiderOf(test)) return "failed";
    if (own || this.groupsAround(test).some(({ outcome }) => outcome === "skipped")) return "skipped";
    return test.group && this.membersOf(test).some(({ outcome }) => outcome !== "skipped") ? "passed" : undefined;
  }
}
