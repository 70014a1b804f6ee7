import { alignTests, compareRuns } from "@counterfoil/trial";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJunit as parseBytes } from "../src/formats/junit.js";
import { TapReader } from "../src/formats/tap.js";
import { identify } from "../src/ids.js";

const place = { dir: "/w/repo", portable: (text) => text.replaceAll("/w/repo/", "") };
const parseJunit = (xml) => parseBytes(Buffer.from(xml)).tests;
const summary = (tests) => identify(tests, place).map(({ id, outcome }) => `${outcome} ${id}`);

describe("JUnit", () => {
  it.each([
    [
      '<testcase classname="pkg" name="TestA/sub"><failure><![CDATA[<x>]]></failure></testcase>',
      "failed pkg::TestA/sub",
    ],
    ['<testcase classname=" adds" name=" adds"/>', "passed adds"],
    [
      '<testsuite name="group"><testcase classname="test" name="a"><skipped/></testcase></testsuite>',
      "skipped group > a",
    ],
    ['<testcase classname="test" name="/w/repo/t.js"><failure/></testcase>', "failed t.js"],
    [
      '<testsuite name="pytest"><testcase classname="t.test_a.TestB" name="x" file="t/base.py"/></testsuite>',
      "passed t/test_a.py::TestB::x",
    ],
    ['<testcase classname="c" name="a"><system-out>cut \x1b[</system-out></testcase>', "passed c::a"],
    ['<testsuite name="t" errors="1"><error message="crashed"/></testsuite>', "failed t"],
    ['<testsuite name="t" errors="1"/>', "failed t"],
    ['<testcase classname="ATest" name=""><failure/></testcase>', "failed ATest"],
    ['<testcase classname="Test suite failed to run" name="b.js"><error/></testcase>'.repeat(2), "failed b.js"],
    ['<testsuite tests="0"><testcase classname=" a" name=" a" time="0"/></testsuite>', "skipped a"],
    [
      '<testcase classname="p" name="TestA"><failure/></testcase><testcase classname="p" name="TestA"/>',
      "passed p::TestA",
    ],
    ['<testcase classname="c" name="both"><skipped/><failure/></testcase>', "failed c::both"],
    ['<testcase classname="c" name="todo"><skipped type="todo"/><failure/></testcase>', "skipped c::todo"],
    ['<testcase classname="c" name="late"><flakyFailure/></testcase>', "passed c::late"],
    ['<testcase classname="c" name="off" status="notrun"/>', "skipped c::off"],
    ['<testcase classname="c" name="t"><error>\x1b[31m\0&#27;</error></testcase>', "failed c::t"],
  ])("reads %j", (xml, expected) => {
    expect(summary(parseJunit(`<testsuites tests="99" failures="0">${xml}</testsuites>`))).toEqual([expected]);
  });

  it("takes two titles that are alike for two tests, not for a retry", () => {
    const xml =
      '<testsuite><testcase classname="a.js" name="x"><failure/></testcase><testcase classname="a.js" name="x"/></testsuite>';
    expect(summary(parseJunit(xml))).toEqual(["failed a.js::x", "passed a.js::x #2"]);
  });

  it("reads the encoding that the file declares", () => {
    const xml = '<?xml version="1.0" encoding="ISO-8859-1"?><testsuite><testcase name="café"/></testsuite>';
    expect(summary(parseBytes(Buffer.from(xml, "latin1")).tests)).toEqual(["passed café"]);
  });

  it.each(['<testsuites><testcase name="a"/>', "<html/>", ""])("refuses %j", (xml) => {
    expect(() => parseJunit(xml)).toThrow();
  });
});

describe("TAP", () => {
  const read = (text, size = text.length) => {
    const [reader, bytes] = [new TapReader(), Buffer.from(text)];
    for (let at = 0; at < bytes.length; at += size) reader.write(bytes.subarray(at, at + size));
    return reader.end();
  };

  it("names subtests, and skips diagnostics, wherever the stream is cut", () => {
    const text =
      "TAP version 13\r\n    ok 1 - café \\# 1\n    not ok 2 - b\n      ---\n      ok 9 - quoted\n      ...\n    1..2\nnot ok 1 - group\nok 2 c # SKIP why\nnot ok 3 d # todo\n1..3";
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 50 }), (size) => {
        const { tests, fault } = read(text, size);
        expect([summary(tests), fault]).toEqual([
          ["passed group > café # 1", "failed group > b", "skipped c", "skipped d"],
          undefined,
        ]);
      }),
    );
  });

  it.each(["1..2\nok 1\n", "TAP version 14\nok 1\n", "1..1\nok 1\nBail out!\n"])(
    "knows that %j is incomplete",
    (text) => {
      expect(read(text).fault).toBeDefined();
    },
  );

  it.each([
    [
      "1..2\nnot ok 1 - shows the #todo-list\nnot ok 2 - uses #skipper\n",
      ["failed shows the #todo-list", "failed uses #skipper"],
    ],
    [
      "t/a.t .. \nok 1 - a\n1..1\nok\nt/b.t .. \n1..1\nok 1 - a\nok       12 ms\n",
      ["passed t/a.t::a", "passed t/b.t::a"],
    ],
    [
      "TAP version 13\n# a\nok 1 equal\nnot ok 2 equal\n# SKIP b\n# c\nok 3 equal\n1..3\n# tests 3\n",
      ["failed a", "skipped b", "passed c"],
    ],
  ])("reads %j", (text, expected) => {
    expect([summary(read(text).tests), read(text).fault]).toEqual([expected, undefined]);
  });

  it.each(["ok  \texample.com/pkg\t0.1s\n", "pages\n1..10\n", "1..3\nok\n", "ok 1\nok 2\n"])(
    "does not take %j for TAP",
    (text) => {
      expect(read(text)).toBeUndefined();
    },
  );
});

it("gives unique ids, and accounts for every test that stops passing", () => {
  const test = fc.record({
    names: fc.constantFrom(["a"], ["a #2"], ["b"]),
    outcome: fc.constantFrom("passed", "failed", "skipped"),
  });
  const run = fc.array(test).map((tests) => ({ tests: identify(tests, place) }));
  const passing = ({ tests }) => tests.filter(({ outcome }) => outcome === "passed").map(({ id }) => id);
  fc.assert(
    fc.property(run, run, (before, after) => {
      expect(new Set(before.tests.map(({ id }) => id)).size).toBe(before.tests.length);
      const { stillPassing, broken, vanished, newlySkipped, fixed } = compareRuns(before, after);
      expect([...stillPassing, ...broken, ...vanished, ...newlySkipped]).toEqual(
        expect.arrayContaining(passing({ tests: alignTests(before.tests, after.tests) })),
      );
      expect(passing(after)).toEqual(expect.arrayContaining(fixed));
    }),
  );
});
