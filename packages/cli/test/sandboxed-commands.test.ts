import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { counterfoil, git, lacksOverlay, tempFolder, tempRepo, writeFiles } from "#support";

const codes = ({ limitations }) => limitations.map(({ code }) => code);

/** A project whose tests borrow a package, and try to leave a mark in the user's tree and beside it. */
function project() {
  const test = `import test from "node:test"; import assert from "node:assert"; import fs from "node:fs";
    import one from "one"; import { value } from "./value.mjs";
    for (const path of process.env.MARKS.split(":")) try { fs.writeFileSync(path, ""); } catch {}
    test("is one", () => { fs.writeFileSync("scratch", ""); assert.equal(value, one); });`;
  const cwd = tempRepo({
    ".gitignore": "node_modules\n",
    "value.mjs": "export const value = 0;\n",
    "value.test.mjs": test,
  });
  writeFiles(cwd, { "node_modules/one/index.js": "module.exports = 1;", "value.mjs": "export const value = 1;\n" });
  const marks = [join(cwd, "node_modules/mark"), join(tempFolder(), "mark")];
  const call = (...args) => counterfoil(args, { cwd, env: { MARKS: marks.join(":") } });
  return { cwd, call, marked: () => marks.map(existsSync) };
}

describe.skipIf(lacksOverlay())("tests are sandboxed with no flag", () => {
  it("in proposal try", () => {
    const { cwd, call, marked } = project();
    const inputs = tempFolder({ patch: `${git(cwd, "diff")}\n` });
    git(cwd, "checkout", "-q", ".");
    const envelope = join(inputs, "envelope.json");
    call("proposal", "init", envelope, "--task", "make it one", "--declare", "value.mjs", "--", "node", "--test");
    writeFiles(inputs, { "reply.json": call("proposal", "pack", envelope, "--patch", join(inputs, "patch")).stdout });
    const { json } = call("proposal", "try", envelope, join(inputs, "reply.json"), "--json");
    expect([json.action, marked()]).toEqual(["promote", [false, false]]);
  });

  it("in spec observe", () => {
    const [cwd, mark] = [tempFolder(), join(tempFolder(), "mark")];
    counterfoil(["spec", "init"], { cwd });
    const config = JSON.parse(readFileSync(join(cwd, "counterfoil.json"), "utf8"));
    config.evaluators[0].setup = `touch ${mark} || true`;
    writeFiles(cwd, { "counterfoil.json": JSON.stringify(config) });
    const { json } = counterfoil(["spec", "observe", "assurance/example.assurance-spec.md", "--json"], {
      cwd,
    });
    expect([json.status, existsSync(mark), codes(json).includes("unconfined")]).toEqual(["pass", false, false]);
  });
});
