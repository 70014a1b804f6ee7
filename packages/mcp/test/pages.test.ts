import fc from "fast-check";
import { expect, it } from "vitest";
import { asText, Pages } from "../src/pages.js";

it("deals a long reply out over pages that lose nothing", () => {
  const list = fc.array(
    fc.nat(3000).map((length) => ({ text: "x".repeat(length) })),
    { maxLength: 60, size: "max" },
  );
  fc.assert(
    fc.property(list, list, (findings, fixed) => {
      const pages = new Pages();
      const all = [pages.first({ status: "fail", findings, tests: { fixed } })];
      while (all.at(-1).next_cursor) all.push(pages.at(all.at(-1).next_cursor));
      expect([all.flatMap((page) => page.findings), all.flatMap((page) => page.tests.fixed)]).toEqual([
        findings,
        fixed,
      ]);
      for (const page of all) expect([page.status, asText(page).length < 30_200]).toEqual(["fail", true]);
    }),
  );
});

it("leaves a short reply as it is, and refuses a cursor that it never gave", () => {
  expect(new Pages().first([1])).toEqual([1]);
  expect(() => new Pages().at("abc.2")).toThrow("unknown or too old");
});
