export const needs = ["phpunit", "--version"];

const testCase = (body) =>
  `<?php\nnamespace Shop;\nclass CartTest extends \\PHPUnit\\Framework\\TestCase {\n${body}\n}`;

export const cases = [
  {
    title: "reports each test, whether or not the project writes JUnit XML itself",
    files: {
      "own.xml": '<phpunit><logging><junit outputFile="build/junit.xml"/></logging></phpunit>',
      "tests/CartTest.php": testCase(`function testOk() { $this->assertTrue(true); }
        function testBad() { $this->assertSame(1, 2, "why"); }
        function testLater() { $this->markTestSkipped(); }`),
    },
    commands: [
      ["phpunit", "tests"],
      ["phpunit", "--log-junit", "junit.xml", "tests"],
      ["phpunit", "-c", "own.xml", "tests"],
    ],
    expected: {
      "Shop.CartTest::testOk": "passed",
      "Shop.CartTest::testBad": "failed",
      "Shop.CartTest::testLater": "skipped",
    },
    messages: { "Shop.CartTest::testBad": "why" },
  },
  {
    title: "does not take a run that a test ended for a whole one",
    files: { "tests/CartTest.php": testCase("function testQuits() { exit(0); }") },
    commands: [["phpunit", "tests"]],
    expected: {},
    run: { problem: "bad_report" },
  },
];
