import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildReport, renderReport } from "@counterfoil/report";
import { expect, it } from "vitest";
import { repoRoot } from "#support";
import { receiptsOf } from "./receipts.js";

const outline = ({ tasks }) => tasks.map(({ entries }) => entries.map(({ title, verdict }) => `${title} ${verdict}`));
const recheck = () =>
  receiptsOf({ task: "a", changed: ["x"] }, { task: "b" }, { task: "a" }, { task: "c", declare: null });

it("puts failures first, beside their re-checks, and what was not observed last", async () => {
  const report = await buildReport([(await recheck()).out]);
  expect([report.status, outline(report)]).toEqual(["fail", [["a fail", "a pass"], ["c unverified"], ["b pass"]]]);
  expect(renderReport(report, "text")).toMatch(/\[FAIL\] a \(attempt 1 of 2\).*\[PASS\] a.*\[PASS\] b.*Not observed/s);
});

it("lets the newest attempt decide under latest, and still shows the earlier", async () => {
  const report = await buildReport([(await recheck()).out], { latest: true });
  expect([report.ok, outline(report)]).toEqual([true, expect.arrayContaining([["a fail", "a pass"]])]);
  expect(renderReport(report, "text")).toMatch(/^\[UNVERIFIED\].*\[FAIL\] a \(attempt 1 of 2, superseded\)/s);
  for (const format of ["junit", "sarif", "github"]) {
    expect(renderReport(report, format)).toMatch(/superseded/);
    expect(renderReport(report, format)).not.toMatch(/<failure|"error"|::error/);
  }
  const regressed = await receiptsOf({}, { changed: ["x"] });
  expect((await buildReport([regressed.out], { latest: true })).status).toBe("fail");
});

it("goes by the ledger, not by the order in which files are named", async () => {
  const { paths } = await receiptsOf({}, { changed: ["x"] });
  expect((await buildReport(paths.toReversed(), { latest: true })).status).toBe("fail");
});

it("never shows a receipt that does not verify as a pass, nor lets it supersede", async () => {
  const { out, paths } = await receiptsOf({ changed: ["x"] }, {}, { task: "gone" });
  writeFileSync(paths[1], readFileSync(paths[1], "utf8").replace("1.25", "2"));
  rmSync(paths[2]);
  const report = await buildReport([out], { latest: true });
  expect(report.tasks.map(({ verdict }) => verdict)).toEqual(["broken", "broken", "fail"]);
  for (const format of ["text", "markdown", "html", "junit", "sarif", "github"]) {
    expect(renderReport(report, format)).toContain("receipt_missing");
  }
});

it("shows the Python tool's receipts", async () => {
  const report = await buildReport([join(repoRoot, "conformance/documents/receipt-evidence.v1/pass.json")]);
  expect(report.tasks[0].entries).toMatchObject([
    { title: "fix the café menu", verdict: "pass", changes: [{ path: "app/sub/menu.py", kind: "modified" }] },
  ]);
});
