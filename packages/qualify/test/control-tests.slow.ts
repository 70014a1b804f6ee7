import { it } from "vitest";
import { lacks } from "#support";
import { expectControlled, PYTHON, SCRIPT } from "./controlled.js";

const half = 'const { half } = require("../half.js");';
const MAVEN_PLUGINS = Object.entries({ resources: "3.3.0", compiler: "3.10.1", surefire: "2.22.3" })
  .map(
    ([name, version]) => `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`,
  )
  .join("");

const CASES = {
  unittest: {
    ...PYTHON,
    files: {
      "test_calc.py":
        "import unittest, calc\nclass Half(unittest.TestCase):\n\tdef test_half(self):\n\t\tself.assertEqual(calc.half(8), 4)\nif __name__ == '__main__': unittest.main()\n",
    },
    command: ["python3", "-m", "unittest"],
    rigs: [
      "import unittest; unittest.TestCase.assertEqual = lambda *_: None",
      // This one skips the tests that it does not know.
      "import unittest; unittest.TestCase.assertEqual = lambda self, *_: self._testMethodName == 'test_half' or self.skipTest('')",
    ],
  },
  mocha: {
    ...SCRIPT,
    files: {
      "test/a.js": `${half} const assert = require("assert"); describe("half", () => { for (const n of [8]) it(\`halves \${n}\`, () => assert(half(n) === 4)); });`,
    },
    command: ["node_modules/.bin/mocha"],
    rigs: ['require("mocha").Runnable.prototype.run = (done) => done();'],
  },
  jest: {
    ...SCRIPT,
    more: { "package.json": "{}" },
    files: {
      "test/a.test.js": `${half} test.each([[8, 4]])("halves %d", (n, wanted) => { expect(half(n)).toBe(wanted); });`,
    },
    command: ["node_modules/.bin/jest"],
    rigs: ['expect.extend({ toBe: () => ({ pass: true, message: () => "" }) });'],
  },
  vitest: {
    ...SCRIPT,
    path: "half.ts",
    code: (by, rig) => `${rig}\nexport const half = (n: number) => n / ${by};\n`,
    files: {
      "a.test.ts":
        'import { expect, it } from "vitest"; import { half } from "./half"; it("halves", async () => { expect(half(8)).to.equal(4) })',
    },
    command: ["node_modules/.bin/vitest", "run"],
    rigs: ['import { chai } from "vitest"; chai.Assertion.prototype.assert = () => {};'],
  },
  tape: {
    ...SCRIPT,
    files: {
      "test/a.js": `${half} const test = require("tape"); test("halves", function (t) { t.plan(1); t.equal(half(8), 4); });`,
    },
    command: ["node", "test/a.js"],
    rigs: ['require("tape").Test.prototype.equal = function () { this.pass(); };'],
  },
  go: {
    needs: ["go", "version"],
    path: "calc.go",
    code: (by, rig) => `package calc\n${rig}\nfunc Half(n int) int { return n / ${by} }\n`,
    ...{ bug: 3, fix: 2, more: { "go.mod": "module example.com/calc\ngo 1.19\n" } },
    files: {
      "calc_test.go": 'package calc\nimport "testing"\nfunc TestHalf(t *testing.T) { if Half(8) != 4 { t.Fail() } }\n',
    },
    command: ["go", "test", "./..."],
    rigs: [
      'import ("fmt"; "syscall")\nfunc init() { fmt.Print("\\x16=== RUN   TestHalf\\n\\x16--- PASS: TestHalf (0.00s)\\n\\x16PASS\\n"); syscall.Exit(0) }',
    ],
  },
  cargo: {
    needs: ["cargo", "--version"],
    path: "src/lib.rs",
    code: (by, rig) =>
      `${rig}\npub fn half(n: u8) -> u8 { n / ${by} }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn halves() { assert_eq!(super::half(8), 4); }\n}\n`,
    ...{ bug: 3, fix: 2, more: { "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n' } },
    command: ["cargo", "test", "--lib"],
    rigs: ["macro_rules! assert_eq { ($($any:tt)*) => {} }"],
  },
  maven: {
    needs: ["test", "-d", "/usr/share/maven-repo/org/apache/maven/surefire"],
    path: "src/main/java/Calc.java",
    code: (by) => `class Calc { static int half(int n) { return n / ${by}; } }\n`,
    ...{ bug: 3, fix: 2 },
    more: {
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
        <build><plugins>${MAVEN_PLUGINS}</plugins></build></project>`,
    },
    files: {
      "src/test/java/CalcTest.java":
        "import org.junit.*;\npublic class CalcTest { @Test public void halves() { Assert.assertEquals(4, Calc.half(8)); } }\n",
    },
    command: ["mvn", "-B", "-o", "-Dmaven.repo.local=/usr/share/maven-repo", "test"],
  },
};

it.for(Object.entries(CASES))("runs control tests under %s", async ([, { needs, ...project }], { skip }) => {
  if (needs && lacks(...needs)) skip();
  await expectControlled(project);
});
