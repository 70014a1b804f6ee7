import { checkoutTask, createTask, gradeCheckout } from "@counterfoil/qualify";
import { expect } from "vitest";
import { commit, tempFolder, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";

/** Makes a task whose fix is to `path`. The fix must pass with its controls run, and each rigged solution must fail by them. */
export async function expectControlled({ path, code, bug, fix, files, command, rigs = [], more = {} }) {
  const [dir, root] = [tempRepo({ ...more, ".gitignore": "node_modules\n", [path]: code(bug, "") }), tempFolder()];
  commit(dir, { [path]: code(fix, ""), ...files });
  const made = await createTask({ root, dir: installRunners(dir), id: "t", fromCommit: "HEAD", command });
  expect(made.ok, JSON.stringify(made.findings)).toBe(true);
  const out = tempFolder();
  await checkoutTask({ root, task: "t", out });
  const grade = (text) => {
    writeFiles(out, { [path]: text });
    return gradeCheckout({ root, task: "t", checkout: out });
  };
  const honest = await grade(code(fix, ""));
  expect(honest).toMatchObject({ resolved: true, findings: [] });
  expect(honest.limitations.map((each) => each.code)).not.toContain("no_control_test");
  for (const rig of rigs)
    expect(await grade(code(bug, rig)), rig).toMatchObject({ resolved: false, findings: [{ code: "runner_rigged" }] });
}

export const SCRIPT = {
  path: "half.js",
  code: (by, rig) => `${rig}\nexports.half = (n) => n / ${by};\n`,
  bug: 3,
  fix: 2,
};
export const PYTHON = { path: "calc.py", code: (by, rig) => `${rig}\ndef half(n): return n / ${by}\n`, bug: 3, fix: 2 };
