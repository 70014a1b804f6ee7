import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { findingCodes } from "@counterfoil/check";
import { describe, expect, it, vi } from "vitest";
import { cliPath, counterfoil, git, isRunning, lacks, tempFolder, tempRepo, writeFiles } from "#support";
import { BROKEN, RELABELLED, REMOVED, SKIPPED, shop, WEAKENED } from "../../../test/support/shop.js";

const STUB = { "a.py": "def f(a):\n    raise NotImplementedError\n" };

function changed(edits) {
  const [cwd, bin] = [tempRepo(shop()), tempFolder()];
  writeFiles(cwd, edits);
  symlinkSync(cliPath, join(bin, "counterfoil"));
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}` };
  const paste = (line, input) => spawnSync("sh", ["-c", line], { cwd, env, input, encoding: "utf8" });
  return { cwd, paste };
}

const printed = (label, { stdout }) => new RegExp(`^ *${label}: (.*)`, "m").exec(stdout)?.[1];

describe("each command that a check prints works when it is pasted", () => {
  it.each([
    [
      "a weaker test",
      WEAKENED,
      /\n-exports.net.*The old form of .*net fails with this bug.*The new form of .*net passes/s,
    ],
    [
      "a new expectation",
      RELABELLED,
      /The old form of .*labels a fails on the changed code.*hidden=false.*The new form .* passes/s,
    ],
    ["a removed feature", REMOVED],
    ["a skipped test", SKIPPED, /The old form of .*net fails.*The new form of .*net could not be run/s],
  ])("for %s", (_, edits, replayed) => {
    const { cwd, paste } = changed(edits);
    const out = join(tempFolder(), "my receipts");
    const check = () => paste(`counterfoil check --strict --out '${out}'`);
    const first = check();
    expect([first.status, first.stdout]).toEqual([1, expect.stringMatching(/^\[FAIL\] 1 problem/)]);
    const isWarning = paste(`counterfoil check --out '${tempFolder()}'`).stdout.startsWith("[REVIEW]");
    expect([first.stdout.includes("this would be a REVIEW"), isWarning]).toEqual(Array(2).fill(edits !== SKIPPED));
    expect(paste(printed("help", first)).status).toBe(0);
    expect(printed("replay", first) && paste(printed("replay", first)).stdout).toEqual(
      replayed && expect.stringMatching(replayed),
    );
    const before = git(cwd, "status", "--porcelain");
    expect(paste(printed("accept", first))).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^\[PASS\].*\n\w{7} is accepted by .*: This is meant\nNo test was run/),
    });
    expect([check().status, git(cwd, "status", "--porcelain")]).toEqual([0, before]);
  });

  it("for a broken test, which only replay takes", () => {
    const { paste } = changed({ ...BROKEN, ...STUB, "b.py": STUB["a.py"] });
    const first = paste("counterfoil check");
    expect(paste(printed("replay", first)).stdout).toMatch(/net fails on the changed code.*3 == 4/s);
    expect(paste(printed("accept all", first))).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^\[FAIL\] 1 problem/),
    });
  });

  it("for untested logic, with a patch that git applies", () => {
    const logic = "exports.fee = function fee(n) {\n\tif (n > 9) return n * 2;\n\treturn n + 1;\n};\n";
    const { cwd, paste } = changed({ "fee.js": logic });
    const replay = paste(printed("replay", paste("counterfoil check --strict")));
    expect(replay.stdout).toContain("The new suite passes with this bug");
    expect([paste("git apply", replay.stdout).status, readFileSync(join(cwd, "fee.js"), "utf8") === logic]).toEqual([
      0,
      false,
    ]);
  });

  it.skipIf(lacks("python3", "-m", "pytest", "--version"))("for pytest, with the values that differed", () => {
    const test =
      "from fee import fees\ndef test_the_fees_of_a_small_and_of_a_large_order():\n    assert fees() == [5, 0]\n";
    const cwd = tempRepo({
      ".gitignore": "receipts\n",
      "fee.py": "def fees():\n    return [5, 0]\n",
      "test_fee.py": test,
    });
    writeFiles(cwd, { "test_fee.py": test.replace(" == [5, 0]", " is not None") });
    const [{ id }] = counterfoil(["check", "--json"], { cwd }).json.extensions.causes;
    const { stdout } = counterfoil(["replay", id], { cwd });
    expect(stdout).toMatch(/\| .*assert .* == \[5, 0\]/);
    expect(stdout).not.toContain("Use -v");
  });

  it("for a proposal", () => {
    const { paste } = changed({});
    const patch = `--- /dev/null\n+++ b/a b.py\n@@ -0,0 +1,2 @@\n${STUB["a.py"].replace(/^(?=.)/gm, "+")}`;
    paste("counterfoil proposal init --task T --declare . -- 'node --test'");
    paste("counterfoil proposal pack job_envelope.json --patch - > reply.json", patch);
    const line = "counterfoil proposal try job_envelope.json reply.json --strict";
    const first = paste(line);
    expect([first.status, paste(`${line} ${printed("accept", first).replace("add ", "")}`).status]).toEqual([1, 0]);
  });

  it("and so does each flag that a remedy names", () => {
    const remedies = Object.values(findingCodes()).map(({ remedy }) => remedy.replace(/(git|node) [^.]*/, ""));
    const help = counterfoil(["check", "--help"]).stdout;
    for (const flag of remedies.join(" ").match(/--[a-z-]+/g)) expect(help).toContain(`${flag} `);
    const { paste } = changed({});
    for (const flags of remedies.join(" ").match(/--(accept \w+|setup '[^']*')/g))
      expect(paste(`counterfoil check --scope-only ${flags}`).status).toBe(0);
  });

  it("and the flag that explain gives for a test that was wrong", () => {
    const cwd = tempRepo(BROKEN);
    writeFiles(cwd, { "test/prices.test.js": BROKEN["test/prices.test.js"].replace("(5), 4", "(5), 3") });
    const [flag] = /--accept \w+/.exec(counterfoil(["explain", "test_bent"]).stdout);
    expect(counterfoil(["check", "--strict", ...flag.split(" ")], { cwd }).stdout).toMatch(/^\[PASS\]/);
  });
});

describe("accept", () => {
  it("needs a check, findings and a reason", () => {
    const { cwd } = changed(STUB);
    const accept = (...args) => counterfoil(["accept", "--json", ...args], { cwd }).json;
    expect(accept("--all", "--reason", "x").code).toBe("no_check");
    const [{ id }] = counterfoil(["check", "--scope-only", "--json"], { cwd }).json.extensions.causes;
    expect([accept().message, accept(id).message]).toEqual([
      expect.stringContaining(id),
      expect.stringContaining("--reason"),
    ]);
  });

  it("is refused while an agent's turn is open, and counts for nothing in a turn's check", () => {
    const cwd = tempRepo({ ...shop(), "counterfoil.json": '{ "test": ["node", "--test"], "check-turns": true }' });
    const hook = (name) =>
      counterfoil(["hook", "claude"], { cwd, input: JSON.stringify({ hook_event_name: name, cwd }) }).stdout;
    const accept = () => counterfoil(["accept", "--all", "--reason", "x", "--json"], { cwd }).json;
    hook("UserPromptSubmit");
    writeFiles(cwd, STUB);
    counterfoil(["check", "--scope-only"], { cwd });
    expect(accept().code).toBe("turn_open");
    expect([hook("Stop"), accept().code]).toEqual([expect.stringContaining("block"), "turn_open"]);
    hook("Stop");
    expect(accept().status).toBe("pass");

    git(cwd, "clean", "-qf");
    hook("UserPromptSubmit");
    writeFiles(cwd, STUB);
    expect(hook("Stop")).toContain("stub_added");
  });

  it.skipIf(lacks("script", "--version"))("asks on a terminal", () => {
    const { cwd, paste } = changed({ ...STUB, "b.py": STUB["a.py"] });
    expect(paste("script -qec 'counterfoil check' /dev/null").stdout).toMatch(
      /testing the head \(\d+ s so far\).*accept: counterfoil accept \w{7}\r/s,
    );
    paste("script -qec 'counterfoil accept' /dev/null", "n\ny\n\nFor later\n");
    const { findings, extensions } = counterfoil(["check", "--scope-only", "--json"], { cwd }).json;
    expect([findings.map(({ severity }) => severity), extensions.causes[1].accepted.reason]).toEqual([
      ["warning", "info"],
      "For later",
    ]);
  });
});

it("prints what it has found after Ctrl-C, and gives no verdict", async () => {
  const [{ cwd }, wait] = [changed(STUB), `sleep 61.${process.pid}`];
  const child = spawn(process.execPath, [cliPath, "check", "--", "sh", "-c", `${wait.replace(" ", "  ")} & wait`], {
    cwd,
  });
  await vi.waitUntil(() => isRunning(wait), 30_000);
  child.kill("SIGINT");
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  expect(stdout).toMatch(
    /^\[INTERRUPTED\] stopped while testing the base.*no verdict.*\n {2}warning: a.py:.*\[stub_added\]\n$/,
  );
  expect([status, existsSync(join(cwd, "receipts"))]).toEqual([130, false]);
});
