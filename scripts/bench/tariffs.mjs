// Generated projects for the cases that try mutants. Each module has two functions, and a file of four tests.
import { shell, time, writeFiles } from "./harness.mjs";

const javascript = (name, at) => `function price(grams, express) {
  if (grams <= 0) throw new RangeError("no weight");
  const base = grams < 500 ? ${300 + at} : ${300 + at} + Math.ceil((grams - 500) / 250) * 50;
  return express && grams < 2000 ? base * 2 : base;
}

function label(zone, parcels) {
  let total = 0;
  for (const grams of parcels) {
    if (grams > 0) total += price(grams, zone === "far");
  }
  return \`${name} \${zone.toUpperCase()}: \${total}\`;
}
`;

const python = (name, at) => `def price(grams, express):
    if grams <= 0:
        raise ValueError("no weight")
    base = ${300 + at} if grams < 500 else ${300 + at} + (grams - 251) // 250 * 50
    return base * 2 if express and grams < 2000 else base


def label(zone, parcels):
    total = 0
    for grams in parcels:
        if grams > 0:
            total += price(grams, zone == "far")
    return f"${name} {zone.upper()}: {total}"
`;

const rust = (name, at) => `pub fn price(grams: i64, express: bool) -> Option<i64> {
    if grams <= 0 {
        return None;
    }
    let base = if grams < 500 { ${300 + at} } else { ${300 + at} + (grams - 251) / 250 * 50 };
    Some(if express && grams < 2000 { base * 2 } else { base })
}

pub fn label(zone: &str, parcels: &[i64]) -> String {
    let mut total = 0;
    for grams in parcels {
        total += price(*grams, zone == "far").unwrap_or(0);
    }
    format!("${name} {}: {}", zone.to_uppercase(), total)
}
`;

const java = (name, at) => `package shop;

class ${name} {
  static int price(int grams, boolean express) {
    if (grams <= 0) throw new IllegalArgumentException("no weight");
    int base = grams < 500 ? ${300 + at} : ${300 + at} + (grams - 251) / 250 * 50;
    return express && grams < 2000 ? base * 2 : base;
  }

  static String label(String zone, int... parcels) {
    int total = 0;
    for (int grams : parcels) {
      if (grams > 0) total += price(grams, zone.equals("far"));
    }
    return "${name} " + zone.toUpperCase() + ": " + total;
  }
}
`;

/** Each test's name, its call and the right result, in a language's words for truth. */
const cases = (name, at, [yes, no], list) => [
  ["light", `price(499, ${no})`, 300 + at],
  ["heavy", `price(900, ${no})`, 400 + at],
  ["express", `price(900, ${yes})`, 800 + 2 * at],
  ["labels", `label("far", ${list}[100, 0, 2000])`, `"${name} FAR: ${1200 + 3 * at}"`],
];

function script(header, { isModule }) {
  const imports = (name) =>
    isModule
      ? `import assert from "node:assert";\nimport { label, price } from "../src/${name}.js";`
      : `const assert = require("node:assert");\nconst { label, price } = require("../src/${name}.js");`;
  return (name, at) => ({
    [`src/${name}.js`]: `${javascript(name, at)}\n${isModule ? "export" : "module.exports ="} { label, price };\n`,
    [`test/${name}.test.js`]: [
      header,
      imports(name),
      ...cases(name, at, [true, false], "").map(
        ([title, call, right]) => `it("${name} ${title}", () => assert.strictEqual(${call}, ${right}));`,
      ),
    ].join("\n"),
  });
}

/** For each runner, the files of one module. */
export const MODULES = {
  vitest: script('import { it } from "vitest";', { isModule: true }),
  jest: script("", { isModule: false }),
  mocha: script("", { isModule: false }),
  pytest: (name, at) => ({
    [`shop/${name}.py`]: python(name, at),
    [`tests/test_${name}.py`]: [
      `from shop.${name} import label, price`,
      ...cases(name, at, ["True", "False"], "").map(
        ([title, call, right]) => `def test_${title}():\n    assert ${call} == ${right}\n`,
      ),
    ].join("\n\n"),
  }),
  maven: (name, at) => ({
    [`src/main/java/shop/${name}.java`]: java(name, at),
    [`src/test/java/shop/${name}Test.java`]: [
      `package shop;\n\nimport org.junit.jupiter.api.*;\n\nclass ${name}Test {`,
      ...cases(name, at, [true, false], "").map(
        ([title, call, right]) =>
          `  @Test void ${title}() { Assertions.assertEquals(${right}, ${name}.${call.replace(/[[\]]/g, "")}); }`,
      ),
      "}\n",
    ].join("\n"),
  }),
  cargo: (name, at) => ({
    [`src/${name}.rs`]: rust(name, at),
    [`tests/all/${name}.rs`]: [
      `use shop::${name}::*;`,
      ...cases(name, at, [true, false], "&").map(
        ([title, call, right]) =>
          `#[test]\nfn ${title}() {\n    assert_eq!(${call}, ${title === "labels" ? right : `Some(${right})`});\n}\n`,
      ),
    ].join("\n\n"),
  }),
};

export const namesOf = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

export function writeModules(cwd, runner, names) {
  for (const [at, name] of names.entries()) writeFiles(cwd, MODULES[runner](name, at));
}

export function commitAll(cwd) {
  const commit = "git -c user.name=Bench -c user.email=bench@example.com commit -qm base";
  time({ argv: shell(`git init -q -b main && git add -A && ${commit}`), cwd });
}
