import { afterEach, describe, expect, it } from "vitest";
import { commit, git, tempFolder, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check, checkEdits, codes } from "./support.js";

const tap = (...lines) => ({ recorded: `1..${lines.length}\n${lines.join("\n")}\n` });
const command = ["cat", "recorded"];
const severities = ({ findings }) => findings.map(({ severity, code }) => `${severity} ${code}`);

describe("strict and accept", () => {
  it.each([
    [{}, "pass", ["warning stub_added"]],
    [{ strict: true }, "fail", ["error stub_added"]],
    [{ strict: true, accept: ["stub_added"] }, "pass", ["info stub_added"]],
    [{ strict: true, accept: ["stub_added", "test_flaky"] }, "pass", ["info stub_added", "warning unused_waiver"]],
  ])("weigh a warning under %j", async (options, status, expected) => {
    const stub = { "b.py": "def f(a):\n    raise NotImplementedError\n" };
    const receipt = await checkEdits(tap("ok 1 a"), stub, { command: ["cat", "recorded"], ...options });
    expect([receipt.status, severities(receipt)]).toEqual([status, expected]);
  });

  it("accepts old failures on the record, and no new one", async () => {
    const options = { command, accept: ["test_still_failing"] };
    const base = tap("ok 1 a", "ok 2 b", "not ok 3 c");
    expect(await checkEdits(base, { note: "" }, options)).toMatchObject({
      status: "pass",
      waived: ["c"],
      extensions: { policy: { accepted: [{ code: "test_still_failing", test: "c" }] } },
    });
    expect((await checkEdits(base, tap("ok 1 a", "not ok 2 b", "not ok 3 c"), options)).status).toBe("fail");
  });

  it("takes a failing test that the change adds for a new failure", async () => {
    const options = { command: ["cat", "test/recorded"], accept: ["test_still_failing"] };
    const receipt = await checkEdits(
      { "test/recorded": "1..1\nok 1 a" },
      { "test/recorded": "1..2\nok 1 a\nnot ok 2 b" },
      options,
    );
    expect([receipt.status, receipt.tests.broken]).toEqual(["fail", ["b"]]);
  });

  it("accepts only what the pattern names", async () => {
    const receipt = await checkEdits(tap("ok 1 a", "ok 2 b", "ok 3 c"), tap("ok 1 a"), {
      command,
      accept: ["test_vanished:b"],
    });
    expect([receipt.status, severities(receipt)]).toEqual(["fail", ["info test_vanished", "error test_vanished"]]);
  });

  it("fails a report that is lost, whatever is accepted", async () => {
    const receipt = await checkEdits(
      tap("ok 1 a"),
      { recorded: "fine" },
      { command, accept: ["test_vanished", "no_test_report"] },
    );
    expect([receipt.status, codes(receipt)]).toEqual(["fail", expect.arrayContaining(["tests_failed"])]);
  });

  it("fails where a waived failure keeps a later step from running", async () => {
    const dir = installRunners(
      tempRepo({ "a.js": 'it("ok", () => {}); it("known", () => { throw 1; });', "test/b.js": "" }),
    );
    writeFiles(dir, { notes: "" });
    const options = (joint) => ({
      command: ["sh", "-c", `node_modules/.bin/mocha a.js ${joint} node --test`],
      allowTests: ["known"],
    });
    expect([(await check(dir, options("&&"))).status, (await check(dir, options(";"))).status]).toEqual([
      "fail",
      "pass",
    ]);
  });

  it.each([
    "denied_change",
    "timed_out",
    "no_test_passed",
    "no_fixed_test",
    "tests_failed",
    "test_vanishd",
    "test_broken:",
  ])("refuses %s", async (code) => {
    await expect(checkEdits({ a: "" }, {}, { accept: [code] })).rejects.toMatchObject({ code: "usage" });
  });

  it("takes every setting from the base's counterfoil.json, and none from the change's", async () => {
    const config = (settings) => ({ "counterfoil.json": JSON.stringify(settings) });
    const base = config({
      test: ["true"],
      strict: true,
      accept: ["test_flaky"],
      "allow-test": ["x"],
      "frozen-tests": true,
    });
    const receipt = await checkEdits(base, { ...config({ accept: ["test_undecided"] }), "test/a.sh": "true" }, {});
    expect(receipt).toMatchObject({
      status: "fail",
      command: ["true"],
      settings: { allow_test: ["x"], frozen_tests: true },
    });
    expect(severities(receipt)).toContain("error test_undecided");
    expect(codes(receipt)).not.toContain("unused_waiver");
  });
});

describe("with no flags", () => {
  const project = () => tempRepo({ Makefile: "test:\n\t@cat recorded\n", ...tap("ok 1 a") });
  const bare = (dir, options) => check(dir, { base: undefined, detect: undefined, ...options });
  const changed = ({ changes }) => changes.map(({ path }) => path);
  afterEach(() => delete process.env.GITHUB_BASE_REF);

  it("judges uncommitted work on the default branch, and the whole branch on another", async () => {
    const dir = project();
    writeFiles(dir, { one: "" });
    expect(await bare(dir)).toMatchObject({
      base: { revision: "HEAD" },
      command: ["make", "test"],
      extensions: { chosen: { command: "Makefile has a test target" } },
    });
    git(dir, "checkout", "-qb", "work");
    commit(dir, { Makefile: "all:\n", "package.json": '{"scripts": {"test": "true"}}' });
    const receipt = await bare(dir);
    expect([receipt.base.revision, receipt.command, changed(receipt)]).toEqual([
      "main",
      ["make", "test"],
      ["Makefile", "one", "package.json"],
    ]);
  });

  it("prefers the pull request's base, and then the branch that the remote starts with", async () => {
    const dir = project();
    git(dir, "branch", "release");
    git(dir, "update-ref", "refs/remotes/origin/next", commit(dir, { one: "" }));
    git(dir, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/next");
    expect((await bare(dir)).base.revision).toBe("origin/next");
    process.env.GITHUB_BASE_REF = "release";
    expect(changed(await bare(dir))).toEqual(["one"]);
  });

  it("says what to type where it cannot tell", async () => {
    await expect(bare(tempRepo({ a: "" }))).rejects.toThrow("counterfoil check -- ");
    const dir = project();
    git(dir, "branch", "-m", "work");
    await expect(bare(dir)).rejects.toThrow("--base BRANCH");
  });

  it("runs the tests with a base too, and none only where that is asked for", async () => {
    const commandOf = async (config, options) => {
      const dir = project();
      commit(dir, { "counterfoil.json": JSON.stringify(config) });
      return (await bare(dir, { base: "main", ...options })).command?.join(" ");
    };
    expect(await commandOf({})).toBe("make test");
    expect(await commandOf({ test: ["true"] }, { scopeOnly: true })).toBeUndefined();
    expect(await commandOf({ "scope-only": true })).toBeUndefined();
    expect(await commandOf({ "scope-only": true }, { command: ["true"] })).toBe("true");
    await expect(commandOf({}, { scopeOnly: true, command: ["true"] })).rejects.toMatchObject({ code: "usage" });
    await expect(bare(tempRepo({ a: "" }), { base: "main", deny: ["a"] })).rejects.toThrow("--scope-only");
  });

  it("does not pass an empty change, nor fail it unless the tests do", async () => {
    const dir = project();
    expect(await bare(dir, { strict: true })).toMatchObject({
      status: "unverified",
      findings: [{ code: "nothing_changed" }],
    });
    expect((await bare(dir, { scopeOnly: true, deny: ["a"] })).status).toBe("unverified");
    commit(dir, tap("not ok 1 a"));
    expect((await bare(dir)).status).toBe("fail");
  });

  it.each(["origin", "elsewhere"])("judges the commits that are not pushed to %s", async (remote) => {
    const dir = tempFolder();
    git(dir, "clone", "-q", "--origin", remote, project(), ".");
    commit(dir, { one: "" });
    writeFiles(dir, { two: "" });
    expect(changed(await bare(dir))).toEqual(["one", "two"]);
  });

  it("takes the rules from the base's tip, and the change from where the two parted", async () => {
    const dir = project();
    git(dir, "branch", "early");
    commit(dir, { "counterfoil.json": '{"deny": ["billing"]}' });
    git(dir, "switch", "-q", "early");
    commit(dir, { billing: "" });
    const receipt = await bare(dir);
    expect([changed(receipt), codes(receipt)]).toEqual([["billing"], ["denied_change"]]);
  });

  it("judges the index with --staged", async () => {
    const dir = project();
    writeFiles(dir, tap("not ok 1 a"));
    git(dir, "add", "-A");
    writeFiles(dir, { ...tap("ok 1 a"), unstaged: "" });
    const receipt = await bare(dir, { staged: true });
    expect([receipt.status, changed(receipt)]).toEqual(["fail", ["recorded"]]);
  });
});
