// Runs each runner's cases with the real program. A case is a project, its commands, and the results that they give.
import { readdirSync } from "node:fs";
import { withSource } from "@counterfoil/trial";
import { describe, expect, it } from "vitest";
import { lacks, tempFolder } from "#support";
import { RUNNERS } from "../src/registry.js";
import { installRunners } from "./support.js";

const names = readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(".mjs", ""));
const modules = await Promise.all(names.map(async (name) => ({ name, ...(await import(`./cases/${name}.mjs`)) })));

const summary = ({ tests }) =>
  Object.fromEntries(
    tests.map(({ id, outcome, group, retried }) => [
      id,
      [outcome, group, retried && "retried"].filter(Boolean).join(" "),
    ]),
  );

it("has cases for every runner", () => {
  expect(names.toSorted()).toEqual(RUNNERS.map(({ name }) => name).sort());
});

for (const { name, needs, cases } of modules) {
  describe.skipIf(needs && lacks(...needs))(name, () => {
    for (const { title, files, commands, expected, messages = {}, alone, run: facts = {} } of cases) {
      it(title, async () => {
        await withSource({ dir: installRunners(tempFolder(files)) }, async (source) => {
          const tree = await source.workingTree();
          const suites = commands.map((command) => source.suite({ command }));
          for (const [index, suite] of suites.entries()) {
            const run = await suite.run(tree);
            const context = `${commands[index].join(" ")}\n${run.stdout.text}\n${run.stderr.text}`;
            expect(run.tests && summary(run), context).toEqual(expected);
            expect({ ...run, problem: run.problem?.code }, context).toMatchObject({ problem: undefined, ...facts });
            for (const [id, text] of Object.entries(messages)) {
              expect(run.tests.find((test) => test.id === id).message).toContain(text);
            }
          }
          if (!alone) return;
          const chosen = (await suites[0].run(tree)).tests.filter(({ id }) => id === alone);
          const again = await suites[0].rerun(tree, chosen);
          expect(again.tests.filter(({ group }) => !group).map(({ id }) => id)).toEqual([alone]);
        });
      });
    }
  });
}
