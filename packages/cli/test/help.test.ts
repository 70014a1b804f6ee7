import { codeTables, explainCode } from "@counterfoil/report";
import { describe, expect, it } from "vitest";
import { counterfoil, tempRepo, writeFiles } from "#support";
import { COUNTERFOIL } from "../src/commands/index.js";

describe("counterfoil --help", () => {
  const namesIn = (page) => page.match(/(?<=^ {2})\S+(?: \S+)*(?= {2})/gm);

  it("fits one screen, and names nothing twice", () => {
    const { status, stdout } = counterfoil(["--help"]);
    const lines = stdout.trimEnd().split("\n");
    expect([status, lines.length < 24, lines.filter((line) => line.length > 80)]).toEqual([0, true, []]);
    expect(namesIn(stdout).slice(0, 6)).toEqual(["init", "check", "replay", "accept", "explain", "report"]);
  });

  it("leads to every command, once", () => {
    const [everyday, groups] = counterfoil(["--help"]).stdout.split("Groups of").map(namesIn);
    const found = [...everyday, ...groups.flatMap((group) => namesIn(counterfoil([group, "--help"]).stdout))];
    expect(found).toEqual(COUNTERFOIL.groups.flatMap(({ commands }) => commands.map(({ name }) => name)));
    expect(new Set(found).size).toBe(found.length);
  });

  it("lists the commands that begin with a word", () => {
    expect(namesIn(counterfoil(["spec", "session", "--help"]).stdout)).toEqual([
      "spec session begin",
      "spec session check",
    ]);
  });

  it("says so when a group's name is typed before a command", () => {
    expect(counterfoil(["watch", "undo"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"counterfoil undo"'),
    });
  });
});

describe("counterfoil explain", () => {
  it("gives the remedy that check printed, and check points to it", () => {
    const cwd = tempRepo({ "a.js": "export const a = 1;\n" });
    writeFiles(cwd, { "b.js": "export const b = 2;\n" });
    const checked = counterfoil(["check", "--scope-only", "--declare", "a.js"], { cwd });
    expect(checked.stdout).toContain("help: counterfoil explain undeclared_change\n");
    const remedy = /next: (.*)/.exec(checked.stdout)[1];
    expect(counterfoil(["explain", "undeclared_change"]).stdout).toContain(`What to do: ${remedy}\n`);
  });

  it("offers --accept only where check takes it", () => {
    expect(counterfoil(["explain", "test_vanished"]).stdout).toContain("--accept test_vanished accepts");
    expect(counterfoil(["explain", "tests_failed"]).stdout).not.toContain("--accept");
  });

  it("gives each meaning of a code once, as JSON too", () => {
    const { status, json } = counterfoil(["explain", "unsafe_path", "--json"]);
    expect(status).toBe(0);
    expect(json.explanations).toMatchObject([
      { code: "unsafe_path", kind: "finding", sources: ["reading a patch"] },
      {
        code: "unsafe_path",
        sources: expect.arrayContaining(["validate, in task.v1", "validate, in codevetter-task.v1"]),
      },
    ]);
  });

  it.each([
    ["[tests_weakened]", "tests_weakened"],
    [" Tests-Weakened\r", "tests_weakened"],
    ["review", "REVIEW"],
    ["[REVIEW]", "REVIEW"],
  ])("reads %j as %s", (typed, code) => {
    expect(explainCode(typed)[0].code).toBe(code);
  });

  it.each([
    ["test_weakend", "; did you mean tests_weakened?"],
    ["hollow", "; did you mean test_hollow?"],
    ["constructor", ""],
    ["", ""],
  ])("refuses %j", (typed, advice) => {
    const { status, json } = counterfoil(["explain", typed, "--json"]);
    expect(json).toEqual({ ok: false, code: "unknown_code", message: `there is no code "${typed}"${advice}` });
    expect(status).toBe(2);
  });

  it("lists every code when it is given none, each with whole sentences", () => {
    const entries = codeTables().flatMap((table) => table.entries);
    expect(counterfoil(["explain"]).stdout.match(/(?<=^ {2})\w+$/gm)).toEqual(entries.map(({ code }) => code));
    expect(entries.filter(({ meaning, remedy }) => !meaning.endsWith(".") || !remedy.endsWith("."))).toEqual([]);
  });
});
