import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { verifyReceipts } from "@counterfoil/receipts";
import { afterEach, describe, expect, it, vi } from "vitest";
import { commit, git, tempFolder, tempRepo, writeFiles } from "#support";
import { check, checkEdits } from "./support.js";

const breaches = ({ findings }) => findings.map(({ path }) => path);

afterEach(() => vi.unstubAllEnvs());

describe("scope", () => {
  it("is unverified with neither a scope nor a command", async () => {
    expect(await checkEdits({ a: "" }, { b: "" })).toMatchObject({ status: "unverified", runs: [] });
  });

  it("judges both ends of a move, and not what tools leave behind", async () => {
    const litter = {
      "__pycache__/a.pyc": "",
      "node_modules/x/a.js": "",
      "dist/a": "",
      "env/pyvenv.cfg": "",
      "env/bin/python": "",
    };
    const receipt = await checkEdits(
      { a: "1", ".gitignore": "dist" },
      { a: null, "src/a": "1", ...litter },
      { declare: ["src"] },
    );
    expect([receipt.status, breaches(receipt)]).toEqual(["fail", ["a"]]);
  });

  it("starts at the merge base, and judges committed paths in any folder", async () => {
    const dir = tempRepo({ a: "" });
    git(dir, "switch", "-qc", "work");
    commit(dir, { "src/a": "", "node_modules/x": "", "receipts/ledger.jsonl": "" });
    git(dir, "switch", "-q", "main");
    commit(dir, { later: "" });
    const out = tempFolder();
    expect(breaches(await check(dir, { head: "work", declare: ["src"], out }))).toEqual([
      "node_modules/x",
      "receipts/ledger.jsonl",
    ]);
    expect((await verifyReceipts([out], { against: dir })).status).toBe("stale");
    git(dir, "switch", "-q", "work");
    expect((await verifyReceipts([out], { against: dir })).status).toBe("pass");
  });

  it("takes its rules from the base", async () => {
    const receipt = await checkEdits(
      { "counterfoil.json": '{"declare": ["a"]}' },
      { "counterfoil.json": '{"declare": ["**"]}', b: "" },
    );
    expect(breaches(receipt)).toEqual(["b", "counterfoil.json"]);
  });

  it("passes over its own receipts, but not what is hidden among them", async () => {
    const dir = tempRepo({ a: "" });
    const options = { declare: [], out: join(dir, "receipts") };
    await check(dir, options);
    expect((await check(dir, options)).changes).toEqual([]);
    writeFiles(dir, { "receipts/conftest.py": "" });
    expect(breaches(await check(dir, options))).toEqual(["receipts/conftest.py"]);
  });

  it("from a subfolder, still judges the rest of the repository", async () => {
    const dir = tempRepo({ "app/a": "" });
    writeFiles(dir, { "app/b": "", other: "" });
    expect(breaches(await check(join(dir, "app"), { declare: ["**"] }))).toEqual(["../other"]);
  });

  it("names a path that is not UTF-8 without loss", async () => {
    const dir = tempRepo({ a: "" });
    writeFileSync(Buffer.from(`${dir}/\xff\n`, "latin1"), "");
    expect((await check(dir, { declare: [], command: ["true"] })).findings).toMatchObject([
      { path_base64: "/wo=" },
      { code: "no_test_report" },
    ]);
  });
});

describe("the user's git", () => {
  it("cannot hide a change, and is left as it was", async () => {
    const dir = tempRepo({ assumed: "1", skipped: "1", mode: "1", sparse: "1" });
    git(dir, "update-index", "--assume-unchanged", "assumed");
    git(dir, "update-index", "--skip-worktree", "skipped", "sparse");
    git(dir, "config", "core.fileMode", "false");
    writeFiles(dir, { assumed: "2", skipped: "2", hidden: "", ".git/info/exclude": "hidden" });
    chmodSync(join(dir, "mode"), 0o755);
    rmSync(join(dir, "sparse"));
    const home = tempFolder({ ignore: "hidden" });
    writeFiles(home, {
      config: `[core]\nexcludesFile=${home}/ignore\nautocrlf=true\nsplitIndex=true\n[diff]\nnoprefix=true\n[color]\nui=always`,
    });
    const other = tempRepo();
    const hookVariables = {
      GIT_CONFIG_GLOBAL: join(home, "config"),
      GIT_DIR: join(other, ".git"),
      GIT_INDEX_FILE: join(other, "index"),
    };
    for (const [name, value] of Object.entries(hookVariables)) vi.stubEnv(name, value);
    const state = () => [
      readFileSync(join(dir, ".git/index")),
      git(dir, "count-objects"),
      git(dir, "worktree", "list"),
    ];
    const before = state();
    const receipt = await check(dir, {
      declare: [],
      command: ["sh", "-c", 'test -z "$GIT_DIR$GIT_INDEX_FILE" && git add -A && printf "1..1\\nok\\n"'],
    });
    expect(breaches(receipt)).toEqual(["assumed", "hidden", "mode", "skipped"]);
    expect(state()).toEqual(before);
  });

  it("does not take a CRLF checkout for a change", async () => {
    const dir = tempRepo({ a: "1\n" });
    git(dir, "config", "core.autocrlf", "true");
    writeFiles(dir, { a: "1\r\n" });
    expect((await check(dir, { declare: [] })).changes).toEqual([]);
  });

  it("gives no verdict where a partial clone lacks the base's rules", async () => {
    const origin = tempRepo({ "counterfoil.json": '{"deny": ["**"]}' });
    git(origin, "config", "uploadpack.allowFilter", "true");
    commit(origin, { "counterfoil.json": "{}" });
    const dir = tempFolder();
    git(dir, "clone", "-q", "--filter=blob:none", `file://${origin}`, ".");
    await expect(check(dir, { base: "HEAD~" })).rejects.toMatchObject({ code: "missing_objects" });
  });

  it("names what keeps it from a verdict", async () => {
    const dir = tempRepo({ a: "" });
    const first = git(dir, "rev-parse", "HEAD");
    commit(dir, { b: "" });
    const shallow = tempFolder();
    git(shallow, "clone", "-q", "--depth=1", `file://${dir}`, ".");
    await expect(check(shallow, { base: first })).rejects.toMatchObject({ code: "shallow_clone" });
    await expect(check(dir, { base: "--all" })).rejects.toMatchObject({ code: "unknown_revision" });
    await expect(check(tempFolder())).rejects.toMatchObject({ code: "not_a_repository" });
    git(dir, "switch", "-q", "--orphan", "apart");
    commit(dir, { c: "" });
    await expect(check(dir)).rejects.toMatchObject({ code: "no_merge_base" });
  });
});
