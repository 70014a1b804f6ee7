import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { git, tempFolder, tempRepo, writeFiles } from "#support";
import { createEnvelope, packProposal, reviewProposal, tryProposal } from "../src/index.js";

const TOKEN = ["ghp_R7mK2xQ9vB4nT6yL1c", "W8zF3hJ5dS0aP7gE2u"].join("");
const LOAD = `${"# note\n".repeat(20)}def load(path):\n    return open(path).read()\n`;
const EDITS = { "a.py": `${LOAD.replace("return open(path).read()", "raise NotImplementedError")}KEY = "${TOKEN}"\n` };

function proposed(files = {}) {
  const dir = tempRepo({ "a.py": LOAD, ...files });
  writeFiles(dir, EDITS);
  const diff = `${git(dir, "diff")}\n`;
  git(dir, "checkout", ".");
  const envelope = JSON.stringify(createEnvelope({ task: "x", allowlist: ["a.py"], testCommand: "true" }).value);
  return { dir, envelope, proposal: JSON.stringify(packProposal(envelope, diff).value) };
}
const found = ({ findings }) => findings.map(({ severity, code, line }) => `${severity} ${code} ${line}`);

it("reads a patch against the project's files, wherever its lines now are", async () => {
  const job = proposed();
  writeFiles(job.dir, { "a.py": `import os\r\n${LOAD.replaceAll("\n", "\r\n")}` });
  const review = await reviewProposal(job);
  expect([review.ok, found(review), review.limitations]).toEqual([
    true,
    ["warning stub_added 23", "warning secret_added 24"],
    undefined,
  ]);
  expect(JSON.stringify(review)).not.toContain(TOKEN.slice(4, 12));
});

it("finds a secret with no project at hand, and says what it could not read", async () => {
  const review = await reviewProposal({ ...proposed(), dir: tempFolder() });
  expect([found(review), review.limitations]).toMatchObject([["warning secret_added 23"], [{ code: "change_unread" }]]);
});

it("weighs findings as counterfoil.json says", async () => {
  const review = await reviewProposal(proposed({ "counterfoil.json": '{"strict": true, "accept": ["stub_added"]}' }));
  expect([review.ok, found(review)]).toEqual([false, ["info stub_added 22", "error secret_added 23"]]);
});

it("leaves a patch's secret nowhere in the receipts folder", async () => {
  const out = tempFolder();
  const { receipt } = await tryProposal({ ...proposed(), out });
  expect([found(receipt), receipt.proposal.kept]).toEqual([expect.arrayContaining(["warning secret_added 23"]), null]);
  expect(spawnSync("grep", ["-r", TOKEN.slice(4, 12), out]).status).toBe(1);
});
