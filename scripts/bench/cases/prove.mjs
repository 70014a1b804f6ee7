import { rmSync } from "node:fs";
import { join } from "node:path";
import { cli, compare, shell, time, writeFiles } from "../harness.mjs";

const COMMIT =
  "git init -q -b main && git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm base";
const PER_MODULE = 10;

const rule = (n) => `export function price${n}(grams) {
  if (grams <= 0) throw new RangeError("no weight");
  return grams < 500 ? ${n} : ${n} + Math.ceil((grams - 500) / 250) * 50;
}
`;

const test = (n) => `// Validates: FR-${n}
test("prices parcel ${n}", () => assert.equal(shop.price${n}(900), ${n + 100}));
`;

/** Each criterion has a function and a test of its own, so that no mutant can serve two. */
function project(cwd, count) {
  const numbers = Array.from({ length: count }, (_, at) => at + 1);
  writeFiles(cwd, {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "specs/001-prices/spec.md": numbers.map((n) => `- **FR-${n}**: Parcel ${n} has a price.\n`).join(""),
  });
  for (let from = 0; from < count; from += PER_MODULE) {
    const own = numbers.slice(from, from + PER_MODULE);
    const header = `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport * as shop from "../src/m${from}.js";\n`;
    writeFiles(cwd, {
      [`src/m${from}.js`]: own.map(rule).join(""),
      [`test/m${from}.test.js`]: header + own.map(test).join(""),
    });
  }
  time({ argv: shell(COMMIT), cwd });
  const out = `${cwd}-receipts`;
  // With --require-all, exit 0 means that every criterion was confirmed.
  const argv = cli("spec", "prove", "--require-all", "--out", out, "--", "node", "--test");
  return { argv, cwd, before: () => rmSync(out, { recursive: true, force: true }) };
}

export default function (scratch) {
  const [few, many] = [50, 500].map((count) => project(join(scratch, String(count)), count));
  const suite = { argv: [process.execPath, "--test"], cwd: few.cwd };
  const fresh = (task) => ({ ...task, argv: task.argv.toSpliced(4, 0, "--fresh") });
  compare("spec prove, 50 criteria / their suite", few, suite, { atMost: 3, runs: 7 });
  compare("spec prove --fresh, 50 criteria / their suite", fresh(few), suite, { runs: 5 });
  compare("spec prove --fresh, 500 criteria / 50", fresh(many), fresh(few), { atMost: 10, runs: 3 });
}
