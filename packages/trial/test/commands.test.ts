import { describe, expect, it } from "vitest";
import { tempFolder } from "#support";
import { outcomes, runIn } from "./support.js";

describe("any other command", () => {
  const report = '<testsuite><testcase classname="c" name="t"/></testsuite>';

  it("rests on the exit code when there is no report", async () => {
    expect(await runIn(tempFolder(), ["echo", "ok"])).toMatchObject({ passed: true, tests: null });
  });

  it("reads TAP", async () => {
    expect(outcomes(await runIn(tempFolder(), ["printf", "1..1\\nok 1 - one\\n"]))).toEqual({ one: "passed" });
  });

  it.each([
    [0, { "c::a b": "passed" }],
    [1, { "c::a b": "failed", "c::a b #2": "passed" }],
  ])("tells a retry from a namesake by the exit code %i", async (code, expected) => {
    const twice =
      '<testsuite><testcase classname="c" name="a b"><failure/></testcase><testcase classname="c" name="a b"/></testsuite>';
    const run = await runIn(tempFolder({ twice }), ["sh", "-c", `cp twice r.xml; exit ${code}`], { junit: ["*.xml"] });
    expect(outcomes(run)).toEqual(expected);
  });

  it("never reads a report that was there before", async () => {
    const run = await runIn(tempFolder({ "out/old.xml": report }), ["true"], { junit: ["out/*.xml"] });
    expect(run).toMatchObject({ passed: false, tests: [], problem: { code: "bad_report" } });
  });

  it.each([
    [0, true],
    [1, false],
  ])("judges a green report together with exit %i", async (code, passed) => {
    const run = await runIn(tempFolder({ report }), ["sh", "-c", `cp report r.xml; exit ${code}`], {
      junit: ["*.xml"],
    });
    expect(run).toMatchObject({ passed, tests: [{ id: "c::t", outcome: "passed" }] });
  });

  it.each([
    ["timed_out", ["sleep", "30"], { timeout: 0.2 }],
    ["launch_failed", ["no-such-program"], {}],
    ["launch_failed", ["sh", "-c", "no-such-program"], {}],
    ["killed", ["sh", "-c", "kill -9 $$"], {}],
    ["setup_failed", ["true"], { setup: "exit 3" }],
  ])("names the problem %s", async (code, command, options) => {
    expect(await runIn(tempFolder(), command, options)).toMatchObject({ passed: false, problem: { code } });
  });

  it.each([
    [`node -e 'throw new TypeError("no build")'`, "TypeError: no build"],
    ["echo starting >&2; echo no disk >&2; false", "no disk"],
  ])("quotes the cause when the setup is %s", async (setup, cause) => {
    const { problem } = await runIn(tempFolder(), ["true"], { setup });
    expect(problem.message).toBe(`the setup command failed: it exited with 1 (${cause})`);
  });
});
