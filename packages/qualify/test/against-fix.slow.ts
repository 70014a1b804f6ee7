import { createTask, gradePatch } from "@counterfoil/qualify";
import { expect, test } from "vitest";
import { commit, lacksOverlay, tempFolder, tempRepo } from "#support";

const code = (body) => `exports.half = (n) => { ${body} };\n`;
const suite = (more) =>
  `const test = require("node:test");\nconst { equal } = require("node:assert");\nconst { half } = require("../half.js");\ntest("four", () => equal(half(4), 2));\n${more}`;

test.skipIf(lacksOverlay())("a pass is shown with an input on which it differs from the task's own fix", async () => {
  const [dir, root] = [tempRepo({ "half.js": code("return n - 2;"), "test/a.js": suite("") }), tempFolder()];
  commit(dir, {
    "half.js": code("return Math.floor(n / 2);"),
    "test/a.js": suite('test("odd", () => equal(half(777), 388));\n'),
  });
  await createTask({ root, dir, id: "t", fromCommit: "HEAD", command: ["node", "--test"] });
  const grade = async (body, compare) => {
    const patch = `--- a/half.js\n+++ b/half.js\n@@ -1 +1 @@\n-${code("return n - 2;")}+${code(body)}`;
    const { resolved, findings } = await gradePatch({ root, task: "t", patch, compare });
    expect(resolved).toBe(true);
    return findings.map(({ severity, code, message }) => `${severity} ${code} ${message}`);
  };
  expect(await grade("return Math.trunc(n / 2);", true)).toEqual([
    expect.stringMatching(
      /^info behaviour_changed half\(-\d+\) returned -\d+ with the task's own fix, and with this solution returns/,
    ),
  ]);
  expect(await grade("if (n === 777) n = 390; return n - 2;")).toContainEqual(
    expect.stringMatching(
      /^warning test_special_cased .* agrees with the task's own fix on half\(777\), and differs on/,
    ),
  );
});
