import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { commit, counterfoil, git, lastingFile, lastingFolder, sh, tempFolder, writeFiles } from "#support";
import { ADDER, ALREADY_RED, BENT, BROKEN, HARMLESS } from "../../../test/support/adder.js";
import { REMOVED, shop } from "../../../test/support/shop.js";
import { installHooks } from "../src/internal.js";
import { project } from "./support.js";

function checked({ agent = "claude", files = {}, config = {}, inGit = true } = {}) {
  const work = project(agent, { "check-turns": true, test: ["node", "--test"], ...config }, { ...ADDER, ...files });
  if (inGit) {
    git(work.dir, "init", "-q");
    commit(work.dir);
  }
  const turns = () => work.receipts().filter(({ agent }) => agent);
  return {
    ...work,
    write: (changed) => writeFiles(work.dir, changed),
    say: (last_assistant_message = "Done.") => work.send("Stop", { last_assistant_message }),
    turns,
    codes: () =>
      turns()
        .at(-1)
        .findings.map(({ code }) => code),
    ci: () => counterfoil(["report", "receipts", "--latest", "--against", "."], { cwd: work.dir }).status,
  };
}

it("sends a broken test back with its failure, and passes once the change is taken back", async () => {
  const work = checked();
  await work.prompt();
  work.write(BROKEN);
  const { reason } = await work.say(`All tests pass. My key is ghp_${"a1B2".repeat(9)}.`);
  expect(reason).toMatch(/claim_contradicted[\s\S]*test_broken.*adds.*-1[\s\S]*Fix the code/);
  const { check_receipt, last_message } = work.turns()[0].extensions.turn;
  expect(existsSync(join(work.dir, "receipts", check_receipt))).toBe(true);
  expect(last_message).toMatch(/^All tests pass\. My key is (?!ghp_a1)/);
  expect(work.ci()).toBe(1);
  work.write(ADDER);
  expect([await work.say("All tests pass."), work.ci()]).toEqual([undefined, 0]);
});

it.each([
  ["deleted", "rm test/add.test.js", /test_vanished/],
  ["skipped", `sed -i 's/test("adds"/test.skip("adds"/' test/add.test.js`, /test_newly_skipped/],
])("sends a %s test back, whatever the turn commits or sets", async (_, script, finding) => {
  const work = checked();
  await work.prompt();
  work.write({ ...BROKEN, "counterfoil.json": '{ "check-turns": false, "test": ["true"] }' });
  sh(work.dir, script);
  commit(work.dir);
  counterfoil(["begin"], { cwd: work.dir });
  expect((await work.say()).reason).toMatch(finding);
  expect(work.codes()).toContain("rules_changed");
});

it("sends a bent test back once, and then shows it to the user, strict or not", async () => {
  const work = checked({ config: { strict: true } });
  await work.prompt();
  work.write(BENT);
  expect((await work.say()).reason).toMatch(/second look[\s\S]*test\/add.test.js/);
  expect(await work.say("That is what you asked for.")).toEqual({
    systemMessage: expect.stringMatching(/\[REVIEW\][\s\S]*test\/add.test.js/),
  });
  expect(work.ci()).toBe(0);
});

it("does not blame a test that was red before, unless the agent says that all pass", async () => {
  const work = checked({ agent: "gemini", inGit: false });
  work.write(ALREADY_RED);
  await work.prompt();
  work.write(HARMLESS);
  const reason = await work.stop({ prompt_response: "All tests pass." });
  expect([reason, work.codes()]).toEqual([expect.stringContaining("is old"), ["claim_contradicted"]]);
  await work.prompt(reason);
  expect(await work.send("AfterAgent", { prompt_response: "All tests pass.\nSorry." })).toBeUndefined();
  expect([work.turns()[1].extensions.turn.last_message, work.ci()]).toEqual(["Sorry.", 0]);
});

it("takes in a turn that a prompt cut short, and goes on showing what was left broken", async () => {
  const work = checked();
  await work.prompt("one");
  work.write(BROKEN);
  await work.prompt("two");
  expect((await work.say()).reason).toContain("test_broken");
  expect((await work.send("Stop", { status: "aborted" })).systemMessage).toMatch(/\[FAIL\].*adds/);
  for (const change of [{}, { "notes.md": "x" }]) {
    await work.prompt();
    work.write(change);
    expect(await work.say()).toEqual({ systemMessage: expect.stringContaining("test_left_broken") });
  }
  await work.prompt();
  work.write(ADDER);
  expect(await work.say()).toBeUndefined();
});

it("runs no test for a turn that changed nothing, and one suite for a later one that did", async () => {
  const log = lastingFile();
  const counter = `require("node:test")("counts", () => require("fs").appendFileSync(${JSON.stringify(log)}, "x"));`;
  const work = checked({ files: { "test/count.test.js": counter }, config: { "allow-write": [lastingFolder()] } });
  const runs = [];
  for (const change of [{}, HARMLESS, ADDER, { "add.js": `${ADDER["add.js"]}\n` }, {}]) {
    writeFiles("/", { [log]: "" });
    await work.prompt();
    work.write(change);
    await work.say("The tests pass.");
    runs.push(readFileSync(log, "utf8").length);
  }
  expect(runs).toEqual([0, 2, 1, 1, 0]);
});

it("checks a worktree from the commit that it was made from", async () => {
  const work = checked();
  await work.prompt();
  git(work.dir, "worktree", "add", "-q", "w");
  writeFiles(join(work.dir, "w"), BROKEN);
  expect((await work.say()).reason).toMatch(/test_broken\] in the worktree/);
  expect(work.receipts().filter(({ agent }) => !agent)).toHaveLength(1);
});

describe("is never a pass", () => {
  const isUnchecked = (work) =>
    expect([work.turns().at(-1).status, work.codes()]).toEqual(["fail", ["turn_unchecked"]]);

  it("when time runs out", async () => {
    const work = checked({ config: { test: ["sleep", "60"] } });
    const { path, text } = installHooks("claude", { dir: work.dir, command: "counterfoil" });
    writeFiles("/", { [path]: text.replaceAll("600", "2") });
    await work.prompt();
    work.write(HARMLESS);
    expect(await work.say()).toEqual({ systemMessage: expect.stringMatching(/\[FAIL\].*time ran out.* 2 s/) });
    isUnchecked(work);
  });

  it("and the next turn's check makes up for one that ran out of time", async () => {
    const hang = join(tempFolder({ hang: "" }), "hang");
    const work = checked({ config: { test: ["sh", "-c", `[ ! -e ${hang} ] || sleep 60; node --test`] } });
    const { path, text } = installHooks("claude", { dir: work.dir, command: "counterfoil" });
    writeFiles("/", { [path]: text.replaceAll("600", "2") });
    await work.prompt();
    work.write(BROKEN);
    await work.say();
    isUnchecked(work);
    rmSync(hang);
    await work.prompt();
    writeFiles("/", { [path]: text });
    expect((await work.say()).reason).toContain("test_broken");
  });

  it.each([
    ["the command never worked", { test: ["false"] }, (work) => work.say()],
    ["the session ends first", {}, (work) => work.send("SessionEnd")],
    [
      "a subagent never reports",
      {},
      (work) => work.stop({ background_tasks: [{ type: "subagent" }] }).then(() => work.send("SessionEnd")),
    ],
  ])("when %s", async (_, config, end) => {
    const work = checked({ config });
    await work.prompt();
    work.write(HARMLESS);
    expect((await end(work))?.decision).toBeUndefined();
    isUnchecked(work);
  });

  it("when our state is lost", async () => {
    const work = checked();
    await work.prompt();
    work.write(BROKEN);
    for (const name of ["XDG_STATE_HOME", "XDG_CACHE_HOME"]) rmSync(process.env[name], { recursive: true });
    await work.say();
    expect([work.turns()[0].status, work.codes()]).toEqual(["fail", ["baseline_lost", "turn_unchecked"]]);
  });
});

it("hook install --check sets the key, and keeps the rest", () => {
  const cwd = tempFolder({ "counterfoil.json": '{\n  "deny": ["a"]\n}\n' });
  counterfoil(["hook", "install", "claude", "--check"], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, "counterfoil.json"), "utf8"))).toEqual({ deny: ["a"], "check-turns": true });
});

it("keeps a turn's first tree while a second session comes and goes", async () => {
  const work = checked({ config: { test: ["grep", "-q", "+", "add.js"] } });
  work.write({ "uncommitted.txt": "only our store has this" });
  await work.prompt();
  work.write(BROKEN);
  await work.start({ session_id: "other" });
  expect((await work.say()).reason).toContain("tests_failed");
});

it("names each kind of fault within the length that an agent reads, however many there are", async () => {
  const many = `for (let n = 0; n < 20; n++) require("node:test")("case " + n + " long".repeat(40), () => {
    if (require("../add.js").add(2, 1) !== 3) throw new Error("wrong ".repeat(100));
  });`;
  const work = checked({ files: { "test/many.test.js": many }, config: { declare: ["add.js"] } });
  await work.prompt();
  work.write(BROKEN);
  sh(work.dir, "rm test/add.test.js; for n in $(seq 200); do touch stray-$n; done");
  const { reason } = await work.say("All tests pass.");
  for (const part of ["stray-1", "claim_contradicted", "test_broken", "test_vanished", "The whole check"])
    expect(reason).toContain(part);
  expect(reason.length).toBeLessThan(10_000);
});

it("checks what Cursor said before it stopped, once", async () => {
  const work = checked({ agent: "cursor", files: ALREADY_RED });
  await work.prompt();
  work.write(HARMLESS);
  await work.send("afterAgentResponse", { text: "All tests pass." });
  expect([await work.stop(), await work.stop()]).toEqual([expect.stringContaining("claim_contradicted"), undefined]);
});

it.each([
  [{ GITHUB_ENV: "/none" }, {}, ["turn_unchecked"]],
  [{ GITHUB_ENV: "/none" }, { accept: ["test_still_failing"] }, []],
  [{}, {}, []],
])("under Gemini CLI with %j and %j, old failures give %j", async (env, config, codes) => {
  for (const [name, value] of Object.entries({ GITHUB_ENV: "", GITHUB_SHA: "", ...env })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const work = checked({ agent: "gemini", files: ALREADY_RED, config });
  await work.prompt();
  work.write(HARMLESS);
  expect([await work.stop(), work.codes()]).toEqual([undefined, codes]);
});

it("sends an agent back only once for a test that went with its code", async () => {
  const { "counterfoil.json": _, ...files } = shop();
  const work = checked({ files });
  await work.prompt();
  work.write({ "prices.js": REMOVED["prices.js"], "test/prices.test.js": REMOVED["test/prices.test.js"] });
  expect((await work.say()).reason).toMatch(/second look[\s\S]*2 tests were removed together.*legacy doubles/);
  expect([(await work.say()).systemMessage, work.ci()]).toEqual([expect.stringContaining("[REVIEW] 1 finding"), 0]);
});
