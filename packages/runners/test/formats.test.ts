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
    ['<testcase classname="c" name="late"><flakyFailure/></testcase>', "passed c::late"],
    ['<testcase classname="c" name="off" status="notrun"/>', "skipped c::off"],
    ['<testcase classname="c" name="t"><error>\x1b[31m\0&#27;</error></testcase>', "failed c::t"],
  ])("reads %j", (xml, expected) => {
    expect(summary(parseJunit(`<testsuites tests="99" failures="0">${xml}</testsuites>`))).toEqual([expected]);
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

  it("does not take other output for TAP", () => {
    expect(read("ok  \texample.com/pkg\t0.1s\n")).toBeUndefined();
  });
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
