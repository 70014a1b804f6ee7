import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cli, figure, shell, time, writeFiles } from "../harness.mjs";

const [FILES, TESTS_PER_FILE] = [20, 10];

/** Each test takes a tenth of a second, and every one of them calls the changed function. */
const testFile = (file) => `import { equal } from "node:assert";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { slug } from "../lib.mjs";
for (let at = 0; at < ${TESTS_PER_FILE}; at++)
  test(\`case \${at}\`, async () => {
    await setTimeout(92);
    equal(slug(\`Page-${file} \${at}\`), \`page-${file}-\${at}\`);
  });
`;
const library = (pattern) => `export const slug = (title) => title.toLowerCase().replace(${pattern}, "-");\n`;

export default function (scratch) {
  const [cwd, out] = [join(scratch, "project"), join(scratch, "receipts")];
  writeFiles(cwd, {
    "package.json": '{"scripts": {"test": "node --test --test-concurrency=1"}}',
    "lib.mjs": library("/[ -]+/g"),
    ...Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`test/${at}.test.mjs`, testFile(at)])),
  });
  const commit = "git -c user.name=Bench -c user.email=bench@example.com commit -qm start";
  time({ argv: shell(`git init -q -b main && git add -A && ${commit}`), cwd });
  writeFiles(cwd, { "lib.mjs": library("/[ -]/g") });

  const plain = time({ argv: ["npm", "test"], cwd });
  time({ argv: cli("check", "--strict", "--out", out), cwd, exit: 1 });
  const [{ seconds, inputs, differences }] = readdirSync(out, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => JSON.parse(readFileSync(join(out, name), "utf8")).extensions?.behaviour ?? []);
  if (differences.length === 0) throw new Error("the changed behaviour was not found");
  figure(
    "comparing old and new behaviour, on a suite of 20 seconds / the test command",
    (seconds * 1000) / plain,
    "×",
    {
      atMost: 1,
      detail: `${(seconds * 1000).toFixed(0)} ms for ${inputs} inputs, against ${plain.toFixed(0)} ms`,
    },
  );
}
