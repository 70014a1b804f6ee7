import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commit, counterfoil, git, lacks, repoRoot, tempFolder, tempRepo, writeFiles } from "#support";

const fixture = (name) => join(repoRoot, "conformance/documents/run.v1", name);

it("validates several files, and exits by the worst", () => {
  const { status, stdout } = counterfoil(["validate", fixture("fail.json"), fixture("flipped-status.json")]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/^\[OK\].*flipped-status\.json:3:3: error: .*\[status_mismatch\]/s),
  ]);
  expect(counterfoil(["validate", fixture("utf-16.json")]).status).toBe(0);
  expect(counterfoil(["validate", "--json", "none.json"])).toMatchObject({
    status: 5,
    json: { code: "file_not_found" },
  });
});

it("verifies a signed run on a fresh clone, which lacks the ignored files, until the source moves", () => {
  const keys = tempFolder();
  const { private_key, public_key } = counterfoil(["keygen", "--json"], { cwd: keys }).json;
  const cwd = tempRepo({ ".gitignore": ".env\n", ".env": "A=1", "a.txt": "1" });
  counterfoil(
    ["run", "--declare", "a.txt", "--sign", join(keys, private_key), "--", "sh", "-c", "echo 2 > a.txt; touch b"],
    { cwd },
  );
  commit(cwd);
  const clone = tempFolder();
  git(clone, "clone", "-q", cwd, ".");
  const verify = () =>
    counterfoil(["verify", "receipts", "--json", "--against", ".", "--key", join(keys, public_key)], { cwd: clone });
  expect(verify()).toMatchObject({
    status: 0,
    json: { signer: "pass", source: "pass", receipts: [{ status: "fail" }] },
  });
  writeFiles(clone, { "a.txt": "2\r\n" });
  expect(verify()).toMatchObject({ status: 3, json: { integrity: "pass", source: "stale" } });
  rmSync(join(clone, verify().json.receipts[0].path.replace(/json$/, "intoto.jsonl")));
  expect(verify()).toMatchObject({ status: 1, json: { signer: "fail" } });
});

it("refuses a bad key before the command starts", () => {
  const cwd = tempFolder({ "key.pem": "junk" });
  expect(counterfoil(["run", "--sign", "key.pem", "--", "touch", "ran"], { cwd }).status).toBe(2);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

it("reports to GitHub, and exits by the latest attempt when asked", () => {
  const cwd = tempFolder();
  for (const file of ["b", "a"]) counterfoil(["run", "--task", "edit", "--declare", "a", "--", "touch", file], { cwd });
  const env = { GITHUB_STEP_SUMMARY: join(tempFolder({ summary: "earlier" }), "summary") };
  const { status, stdout } = counterfoil(["report", "receipts", "--format", "github"], { cwd, env });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^::error file=b,/)]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/^earlier\n\n## Counterfoil: FAIL/);
  expect(counterfoil(["report", "receipts", "--latest", "--format", "html"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^<!doctype html>/),
  });
  expect(counterfoil(["report", "receipts", "--format", "pdf"], { cwd }).status).toBe(2);
});

it("prints a schema as it is in the repository", () => {
  expect(counterfoil(["schema", "run"]).stdout).toBe(
    readFileSync(join(repoRoot, "schemas/run.v1.schema.json"), "utf8"),
  );
  expect(counterfoil(["schema", "--json"]).json.schemas).toContain("run.v1");
});

it.skipIf(lacks("actionlint", "--version"))("ships a workflow that passes actionlint", () => {
  const { status, stdout } = spawnSync("actionlint", [join(repoRoot, "examples/github/receipts.yml")], {
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([0, ""]);
});
