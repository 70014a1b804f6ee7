// released/359eb4f holds what that release wrote for one small project. Never edit it: every later release must open it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { git, lacks, sh } from "#support";
import { releasedSample } from "./support/released.js";

it("validates every document", () => {
  const { root, run } = releasedSample();
  const documents = readdirSync(root, { recursive: true }).filter((path) =>
    /^(?!state\/.*content).*\.json$/.test(path),
  );
  expect(documents.length).toBeGreaterThan(15);
  const { status, stdout, stderr } = run(["validate", ...documents]);
  expect(status, stdout + stderr).toBe(0);
});

it.each([
  ["receipts", "project", ["run.v1 fail", "run.v1 pass", "proposal.v1 pass", "check.v1 pass"]],
  ["qualified", "corpus", ["qualification.v1 pass"]],
  ["specs/receipts", "specs", ["observation.v1 pass"]],
])("verifies %s whole: shape, ledger, signer and source", (folder, source, kinds) => {
  const { root, run } = releasedSample();
  const { json } = run(["verify", folder, "--key", "keys/counterfoil.pub.pem", "--against", source, "--json"]);
  expect(json).toMatchObject({ status: "pass", findings: [] });
  const stored = json.receipts.map(({ path }) => JSON.parse(readFileSync(join(root, path), "utf8")));
  expect(stored.map(({ schema_version, status }) => `${schema_version.replace("counterfoil.", "")} ${status}`)).toEqual(
    kinds,
  );
  expect(run(["report", folder, "--format", "html"]).stdout).toContain(json.receipts.at(-1).path);
});

it.skipIf(lacks("sh", "-c", "command -v ssh-keygen"))("verifies the ledger's own signature", () => {
  const { json } = releasedSample().run(["verify", "receipts", "--allowed-signers", "keys/allowed_signers", "--json"]);
  expect(json).toMatchObject({ status: "pass", findings: [] });
});

it("adds to the ledger under the stored configuration", () => {
  const { run } = releasedSample();
  const { json } = run(["run", "--dir", "project", "--json", "--", "sh", "-c", "echo acme-1 | tee notes.txt"]);
  expect(json).toMatchObject({
    status: "fail",
    scope: { deny: ["notes.txt"] },
    settings: { timeout: 60, undoable: true },
  });
  expect(json.stdout.text).not.toContain("acme-1");
  expect(run(["verify", "receipts", "--json"]).json.receipts).toHaveLength(5);
});

it("undoes from the stored data", () => {
  const { root, run, receipts } = releasedSample();
  const project = join(root, "project");
  sh(project, "echo changed > notes.txt; mv legacy.txt moved.txt; touch stray; chmod 644 *.txt stray");
  expect(run(["diff", receipts[0]]).stdout).toContain("+changed");
  expect(run(["undo", receipts[0], "--dir", "project"]).status).toBe(0);
  expect(git(project, "status", "--porcelain")).toBe("");
});

it("qualifies and grades the stored task, and counts the stored observation", () => {
  const { root, run } = releasedSample();
  expect(run(["qualify", "--root", "corpus", "--all", "--receipts", "again"]).status).toBe(0);
  expect(run(["task", "grade", "--root", "corpus", "--task", "double", "--patch", "fix.diff"]).status).toBe(0);
  expect(run(["spec", "gate", "--require-observed"], { cwd: join(root, "specs") }).status).toBe(0);
});
