import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cliPath, commit, counterfoil, git, tempFolder, tempRepo, writeFiles } from "#support";
import { agentRun, RUN } from "../../agent-run/test/runs.js";
import { PRODUCT, project, SPEC, SUBJECT } from "../../assurance/test/project.js";
import { productSpec } from "../../product-spec/test/documents.js";

const inFolder = (cwd) => (line) => counterfoil(line.split(" "), { cwd });

it("writes a starter kit whose gate passes, on a fresh clone too", () => {
  const cwd = tempRepo();
  const cli = inFolder(cwd);
  expect(cli("spec init --skills skills").status).toBe(0);
  expect(readFileSync(join(cwd, "skills/assurancespec-work/SKILL.md"), "utf8")).toContain("name: assurancespec-work");
  expect(cli("spec validate assurance/example.assurance-spec.md --json").json).toMatchObject([
    { valid: true, warnings: [] },
  ]);
  expect([cli("spec gate").status, cli("spec gate --require-observed").status]).toEqual([0, 1]);
  expect(cli("spec observe assurance/example.assurance-spec.md --json").json.status).toBe("pass");

  commit(cwd);
  const clone = tempFolder();
  git(clone, "clone", "-q", cwd, ".");
  expect(inFolder(clone)("spec gate --require-observed").status).toBe(0);
  const runner = execFileSync(
    join(cliPath, "../assurance-spec.js"),
    ["owned-runner", "assurance/owned-runner.json", "--json"],
    { cwd: clone },
  );
  expect(JSON.parse(runner).blocking_verdict).toBe("pass");
});

it("says what a counterfoil.json that was there first still needs for the example", () => {
  const cwd = tempFolder({ "counterfoil.json": '{ "deny": [".env"] }' });
  const cli = inFolder(cwd);
  const [, entry] = /Add to "evaluators" in counterfoil.json: (.*)/.exec(cli("spec init").stdout);
  writeFiles(cwd, { "counterfoil.json": `{ "evaluators": [${entry}] }` });
  expect(cli("spec init").stdout).not.toContain("evaluators");
  expect(cli("spec observe assurance/example.assurance-spec.md").status).toBe(0);
});

it("never replaces the user's files", () => {
  const cwd = tempFolder({ "assurance/AGENTS.md": "ours", [SUBJECT]: PRODUCT, [SPEC]: "designed" });
  const cli = inFolder(cwd);
  expect(cli("spec init --json").json.code).toBe("output_exists");
  expect(existsSync(join(cwd, "counterfoil.json"))).toBe(false);
  expect(cli(`spec propose ${SUBJECT} --json`).json.code).toBe("output_exists");
  expect(cli(`spec propose ${SUBJECT} --out ${SUBJECT} --force`).status).toBe(2);
  expect([SUBJECT, SPEC].map((path) => readFileSync(join(cwd, path), "utf8"))).toEqual([PRODUCT, "designed"]);
  expect(cli(`spec propose ${SUBJECT} --force --json`).json).toMatchObject({ ok: true, output: join(cwd, SPEC) });
});

it("names the line and the fix for a criterion with no id", () => {
  const { status, stderr } = inFolder(tempFolder({ [SUBJECT]: productSpec("- It adds.") }))(`spec propose ${SUBJECT}`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/cart\.product-spec\.md:29: error: .*\*\*AC-1:\*\*/);
});

it("shows a false claim as contradicted, in reconcile and in the report", () => {
  const cli = inFolder(
    project({ "cart.mjs": "export const total = () => 0;", [RUN]: agentRun({ "AC-1": "passed" }) }).root,
  );
  expect(cli(`spec observe ${SPEC}`)).toMatchObject({ status: 1, stdout: expect.stringContaining("REFUTED") });
  expect(cli(`agent-run ingest ${RUN}`).status).toBe(0);
  expect(cli(`agent-run reconcile ${RUN} --receipts receipts`)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("AC-1  contradicted"),
  });
  expect(cli(`report receipts --claims ${RUN}`).stdout).toMatch(/AC-1.*passed \(contradicted\).*REFUTED/);
});

it.each([
  [`spec coverage no-${SPEC}`, 1, "file_not_found"],
  [`spec ledgers ../${SPEC}`, 1, "invalid_path"],
  [`spec obligations ${SPEC} --status done`, 2, "invalid_argument"],
  [`spec session check ${SPEC} --against cart.mjs`, 1, "invalid_session_pin"],
  [`spec observe ${SPEC} --out .`, 2, "invalid_out"],
  [`agent-run reconcile ${RUN}`, 5, "file_not_found"],
])("fails `%s` as JSON", (line, status, code) => {
  expect(inFolder(project().root)(`${line} --json`)).toMatchObject({ status, json: { ok: false, code } });
});

it("calls a changed ProductSpec stale in observe, as the gate does", () => {
  const { root } = project();
  writeFiles(root, { [SUBJECT]: `${PRODUCT}\nMore.\n` });
  expect(inFolder(root)(`spec observe ${SPEC}`)).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/^\[STALE\]/),
  });
});
