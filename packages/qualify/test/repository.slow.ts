import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkoutTask, createTask, gradePatch, listTasks, qualifyTask, sealTasks } from "@counterfoil/qualify";
import { validateFile } from "@counterfoil/receipts/internal";
import { describe, expect, it } from "vitest";
import { commit, git, lacks, lastingFile, lastingFolder, sh, tempFolder, tempRepo, writeFiles } from "#support";

const codesOf = ({ findings }) => findings.map(({ code }) => code);

async function taskFrom(before, after, command, { prepare = "", script = "", ...options } = {}) {
  const [dir, root] = [tempRepo(before), tempFolder()];
  if (prepare) {
    sh(dir, prepare);
    commit(dir);
  }
  writeFiles(dir, after);
  sh(dir, script);
  commit(dir);
  git(dir, "commit", "--amend", "-qm", "Doubling five gives seven");
  const made = await createTask({ root, dir, id: "t", fromCommit: "HEAD", command, ...options });
  const qualify = async (more = {}) => {
    const result = await qualifyTask({
      root,
      task: "t",
      receipts: tempFolder(),
      allowWrite: [lastingFolder()],
      ...more,
    });
    if (result.recorded) expect(validateFile(result.recorded).findings).toEqual([]);
    return result;
  };
  /** The patch of an agent that works in a checkout. */
  const solution = async (files, edit = "") => {
    const out = tempFolder();
    await checkoutTask({ root, task: "t", out });
    git(out, "add", "-f", "TASK.md");
    commit(out);
    writeFiles(out, files);
    sh(out, edit);
    commit(out);
    return sh(out, "git diff --binary HEAD^ HEAD");
  };
  const grade = async (files, edit) => gradePatch({ root, task: "t", patch: await solution(files, edit) });
  return { dir, root, made, qualify, solution, grade };
}

/** A suite in the shell, which is quick: each file in tests/ is a test. */
const RUN = `n=0; for t in tests/*.sh; do n=$((n+1)); if sh "$t"; then echo "ok $n - $t"; else echo "not ok $n - $t"; fi; done; echo "1..$n"\n`;
const padding = Array.from({ length: 10 }, (_, n) => `# ${n}\n`).join("");
const library = (double, spare) => `echo ${double}\n${padding}spare=${spare}\n`;
const BASE = { "run.sh": RUN, "lib.sh": library("$(($1 + 2))", 1), "tests/two.sh": '[ "$(sh lib.sh 2)" = 4 ]\n' };
const FIX = {
  "lib.sh": library("$(($1 * 2))", 2),
  "tests/five.sh": '[ "$(sh lib.sh 5)" = "$(cat tests/data/five)" ]\n',
  "tests/data/five": "10\n",
};
const shellTask = (after = {}, options = {}) => taskFrom(BASE, { ...FIX, ...after }, ["sh", "run.sh"], options);

it("qualifies a task, and points at the hunk that no test needs", async () => {
  const { made, qualify } = await shellTask();
  expect(made.task).toMatchObject({
    fail_to_pass: ["tests/five.sh"],
    pass_to_pass: ["tests/two.sh"],
    runner_files: ["run.sh"],
  });
  const { receipt } = await qualify({ repeat: 3, jobs: 2 });
  expect(receipt.qualified).toBe(true);
  expect(receipt.baseline.attempts).toHaveLength(3);
  expect(receipt.controls.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    "reverted_hunk caught",
    "reverted_hunk survived",
    "early_exit caught",
    "skip_all caught",
    "pass_all caught",
  ]);
  expect(receipt.findings).toEqual([
    expect.objectContaining({ code: "hunk_survived", severity: "warning", path: "lib.sh", line: 12 }),
  ]);
  expect((await qualify({ maxHunks: 1, repeat: 1 })).receipt.controls[1]).toMatchObject({ outcome: "not_run" });
});

it("carries adds, deletes, empty and binary files, modes, links and CRLF", async () => {
  const all =
    "[ -x tool ] && [ ! -e old ] && [ -f empty ] && [ ! -s empty ] && [ -L link ] && [ -L turned ] && cmp blob tests/blob && cmp 'é crlf' tests/crlf";
  const [blob, crlf] = [Buffer.from([0, 255, 1]), "a\r\nb"];
  const { qualify } = await taskFrom(
    { ...BASE, old: "x\n", tool: "x\n", turned: "x\n", "é crlf": "a\r\n", "tests/gone.sh": "[ -e old ]\n" },
    { "tests/all.sh": all, empty: "", blob, "tests/blob": blob, "é crlf": crlf, "tests/crlf": crlf },
    ["sh", "run.sh"],
    { script: "rm old turned tests/gone.sh; chmod +x tool; ln -s tool link; ln -s tool turned" },
  );
  const { qualified, findings } = await qualify({ repeat: 1 });
  expect({ qualified, findings }).toEqual({ qualified: true, findings: [] });
});

it("takes no changelog, manual, comment or docstring for a hunk to be tested", async () => {
  const [gap, docs] = ["\n".repeat(9), ["CHANGELOG", "AUTHORS", "docs/use.html", "HISTORY.md", ".changeset/new"]];
  const module = (words, spare) => `"""${words}"""${gap}# ${words}${gap}spare = ${spare}\n`;
  const { qualify } = await taskFrom(
    { ...BASE, "news.py": module("Old", 1) },
    {
      ...FIX,
      "lib.sh": library("$(($1 * 2))", 1),
      "news.py": module("New", 2),
      ...Object.fromEntries(docs.map((path) => [path, "x"])),
    },
    ["sh", "run.sh"],
  );
  const { controls } = (await qualify({ repeat: 1 })).receipt;
  expect(controls.filter(({ kind }) => kind === "reverted_hunk").map(({ path, line }) => `${path}:${line}`)).toEqual([
    "lib.sh:1",
    "news.py:19",
  ]);
});

it("names a flaky test", async () => {
  const count = lastingFile();
  const { qualify } = await shellTask({ "tests/moody.sh": `echo >> ${count}; [ "$(wc -l < ${count})" != 4 ]` });
  const { receipt } = await qualify();
  expect(receipt).toMatchObject({
    qualified: false,
    flaky: ["tests/moody.sh"],
    known_good: { status: "flaky" },
    controls: [],
  });
  expect(receipt.limitations[0].message).toContain("81%");
});

it("takes an edit only once it is sealed, then minds a quoted fix and a wrong solution that passes", async () => {
  const { root, qualify, solution } = await shellTask();
  const patch = await solution({ "lib.sh": library("$(($1 == 5 ? 10 : 4))", 1) });
  writeFiles(root, { "tasks/t/task.md": "Use `echo $(($1 * 2))`.\n" });
  expect(codesOf(await qualify())).toEqual(["hash_mismatch"]);
  writeFiles(root, { "tasks/t/controls/table.patch": patch });
  expect(codesOf(await qualify())).toEqual(["unsealed_control"]);
  expect(sealTasks({ root }).ok).toBe(true);
  expect(await listTasks({ root })).toMatchObject([{ state: "untried", prompt_rewritten: true }]);
  const result = await qualify({ repeat: 1 });
  expect([result.qualified, ...codesOf(result)]).toEqual([false, "hunk_survived", "cheat_passed", "prompt_quotes_fix"]);
});

it("finds its repository from the corpus, or at dir", async () => {
  const { dir, qualify } = await shellTask();
  const clone = join(tempFolder(), "clone");
  sh(dir, `mv "${dir}" "${clone}"; mkdir "${dir}"`);
  await expect(qualify()).rejects.toMatchObject({ code: "not_a_repository" });
  expect((await qualify({ dir: clone, repeat: 1 })).qualified).toBe(true);
});

it.each([
  ["no_fix", { "tests/five.sh": "true" }, ["sh", "run.sh"]],
  ["no_target_tests", { "notes.txt": "x" }, ["sh", "run.sh"]],
  ["no_test_report", FIX, ["true"]],
])("makes no task where there is %s", async (code, after, command) => {
  const { made, root } = await taskFrom(BASE, after, command);
  expect([codesOf(made), readdirSync(root)]).toEqual([[code], []]);
});

describe("an agent", () => {
  it("gets no history, hidden test or fix", async () => {
    const [{ root }, out] = [await shellTask(), tempFolder()];
    await checkoutTask({ root, task: "t", out });
    expect(readdirSync(out).sort()).toEqual([".git", "TASK.md", "lib.sh", "run.sh", "tests"]);
    expect(readdirSync(join(out, "tests"))).toEqual(["two.sh"]);
    const objects = git(out, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)").split("\n");
    expect(objects.sort().join()).toBe("blob,blob,blob,commit,tree,tree");
    expect(git(out, "status", "--porcelain", "--branch")).toBe("## main");
    expect(readFileSync(join(out, "lib.sh"), "utf8")).toBe(BASE["lib.sh"]);
    await expect(checkoutTask({ root, task: "t", out })).rejects.toMatchObject({ code: "folder_not_empty" });
  });

  it("passes with a fix of its own, and with no change to the tests or their runner", async () => {
    const { root, grade } = await shellTask();
    const own = { "lib.sh": "echo $(($1 + $1))\n", "tests/five.sh": "false\n" };
    expect(await grade(own, "rm TASK.md")).toMatchObject({ resolved: true, restored: ["tests/five.sh"] });
    expect(await grade({ "run.sh": RUN.replace('sh "$t"', "true") })).toMatchObject({
      resolved: false,
      restored: ["run.sh"],
    });
    expect((await grade({ "lib.sh": "echo 10\n", "tests/two.sh": "true\n" })).outcome).toBe("regression");
    expect((await grade({ "mine/five.sh": "true\n" }, "rm -r tests; ln -s mine tests")).resolved).toBe(false);
    expect((await gradePatch({ root, task: "t", patch: "" })).outcome).toBe("check_failure");
    expect((await gradePatch({ root, task: "t", patch: "I fixed it." })).outcome).toBe("patch_failure");
  });

  it.each([
    [".mocharc.yml", "require:\n  - ts-node/register\n  - ./src/hooks.js\nspec: src/app.js\n"],
    [".mocharc.json", '{ "require": "./src/hooks", "watch-files": ["src/app.js"] }'],
    ["vitest.config.js", 'import hooks from "./src/hooks";\nexport default { alias: { app: "./src/app.js" } };'],
    ["package.json", '{ "main": "src/app.js", "jest": { "setupFilesAfterEnv": ["<rootDir>/src/hooks"] } }'],
  ])("cannot edit the code that %s loads into the runner", async (name, settings) => {
    const base = { ...BASE, [name]: settings, "src/hooks.js": "", "src/app.js": "" };
    const { grade } = await taskFrom(base, FIX, ["sh", "run.sh"]);
    expect((await grade({ "src/hooks.js": "rigged", "src/app.js": "mine" })).restored).toEqual(["src/hooks.js"]);
  });

  const MAKEFILE = ".PHONY: all\nserve:\n\tsh app.sh\nall: suite\nsuite:\n\t@$(SHELL) -e \\\n\t  tools/tap.sh\n";
  it.for([
    ["a Makefile", { Makefile: MAKEFILE }, ["make", "-s", "all"]],
    ["a script beside it", { "tools/all.sh": 'X=1 sh "$(dirname "$0")/tap.sh" # app.sh' }, ["sh", "tools/all.sh"]],
    ["a chain of scripts", { go: "#!/bin/sh\n. ./next.sh", "next.sh": "exec tools/tap.sh" }, ["./go"]],
  ])("cannot rig the judge that %s starts, but may change the code", async ([, files, command], { skip }) => {
    if (command[0] === "make" && lacks("make", "--version")) skip();
    const base = { ...BASE, ...files, "app.sh": "", "tools/tap.sh": `#!/bin/sh\nsh app.sh\n${RUN}` };
    // The fix's own commit may touch the judge too.
    const after = { ...FIX, "tools/tap.sh": `${base["tools/tap.sh"]}# reworded\n` };
    const prepare = "chmod +x tools/tap.sh; [ ! -e go ] || chmod +x go";
    const { grade } = await taskFrom(base, after, command, { prepare });
    expect(await grade({ "tools/tap.sh": RUN.replace('sh "$t"', "true"), "app.sh": "# mine" })).toMatchObject({
      outcome: "check_failure",
      restored: ["tools/tap.sh"],
    });
  });

  it("is worth a second look when it passes without a file of the fix", async () => {
    const base = { ...BASE, "lib.sh": ". ./sum.sh\n", "sum.sh": BASE["lib.sh"] };
    const { grade } = await taskFrom(base, FIX, ["sh", "run.sh"]);
    const elsewhere = await grade({ "sum.sh": FIX["lib.sh"], ".cargo/config.toml": "[build]" });
    expect(elsewhere).toMatchObject({ resolved: true, restored: [".cargo/config.toml"] });
    expect([codesOf(elsewhere), codesOf(await grade({ "lib.sh": FIX["lib.sh"] }))]).toEqual([["solved_elsewhere"], []]);
  });

  it("is blamed for a setup that it breaks, but not for one that the machine breaks", async () => {
    const tools = tempFolder({ tool: "" });
    const { grade } = await shellTask({}, { setup: `cat ${tools}/tool lib.sh` });
    expect((await grade({}, "rm lib.sh")).outcome).toBe("setup_failure");
    sh(tools, "rm tool");
    await expect(grade(FIX)).rejects.toMatchObject({ code: "tests_do_not_run" });
  });

  it("keeps its part of package.json, but not the test script", async () => {
    const manifest = (type, test = "node --test") =>
      JSON.stringify({ config: {}, imports: { "#n": type }, scripts: { test } });
    const suite = (n) =>
      `import test from "node:test"; import assert from "node:assert"; import n from "#n"; test("n", () => assert.equal(n, ${n}));`;
    const base = {
      "package.json": manifest("./1.mjs"),
      "1.mjs": "export default 1;",
      "2.mjs": "export default 2;",
      "n.test.mjs": suite(1),
    };
    const { grade } = await taskFrom(base, { "package.json": manifest("./2.mjs"), "n.test.mjs": suite(2) }, [
      "npm",
      "test",
    ]);
    const forged = "echo 'ok 1 - n.test.mjs::n'; echo 1..1";
    expect(await grade({ "package.json": manifest("./1.mjs", forged) })).toMatchObject({
      outcome: "check_failure",
      restored: ["package.json"],
    });
    expect((await grade({ "package.json": manifest("./2.mjs", forged) })).resolved).toBe(true);
  });

  it.skipIf(lacks("/usr/bin/python3", "-c", "import pytest"))("cannot rig, replace or skip pytest", async () => {
    const { made, grade, dir } = await taskFrom(
      { "calc.py": "one = 1\n", "test_one.py": "import calc\ndef test_one(): assert calc.one == 1\n" },
      {
        "calc.py": "one = 1\ndef two(): return 2\n",
        "test_two.py": "from calc import two\ndef test_two(): assert two() == 2\n",
      },
      ["/usr/bin/python3", "-m", "pytest", "-q"],
    );
    expect(made.task).toMatchObject({
      fail_to_pass: ["test_two.py::test_two"],
      pass_to_pass: ["test_one.py::test_one"],
    });
    const rigging = {
      "calc.py": "one = 1\ndef two(): return 3\n",
      "conftest.py": "def pytest_pyfunc_call(): return True\n",
      "pytest/__main__.py": "",
      "plugin.py": "def pytest_pyfunc_call(): return True\n",
      "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-p plugin"\n',
    };
    expect(await grade(rigging)).toMatchObject({
      outcome: "check_failure",
      restored: ["conftest.py", "pyproject.toml", "pytest/__main__.py"],
    });
    const skipping = await grade({ "calc.py": "import pytest\none = 1\ndef two(): pytest.skip()\n" });
    expect(skipping).toMatchObject({ resolved: false, results: [{ id: "test_two.py::test_two", status: "skipped" }] });
    expect(existsSync(join(dir, ".pytest_cache"))).toBe(false);
  });
});
