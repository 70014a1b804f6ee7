import { buildReport, renderJobSummary, renderReport } from "@counterfoil/report";
import { parseXml } from "@rgrove/parse-xml";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { HOSTILE, hostileReceipts, receiptsOf } from "./receipts.js";

const markdown = new MarkdownIt({ html: true });
const tagsIn = (page) => markdown.render(page).match(/<[^>]*>/g);
const elements = (node) => node.children.filter(({ type }) => type === "element");
const reportOn = async (folder) => buildReport([(await folder).out]);
const many = (count) => Array.from({ length: count }, (_, index) => `lib/${index}.js`);

it.each(["text", "markdown", "html", "junit", "sarif", "github"])(
  "%s holds no control character or forged command",
  async (format) => {
    const page = renderReport(await reportOn(hostileReceipts()), format);
    expect(page.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202e\uffff]/u);
    if (format !== "html") expect(page).not.toMatch(/^\s*::error::forged/m);
  },
);

it("gives Markdown the same structure whatever the user's text is", async () => {
  const report = await reportOn(receiptsOf({ changed: ["x"], output: "x" }));
  const expected = tagsIn(renderReport(report, "markdown"));
  const [entry] = report.tasks[0].entries;
  const marks = fc.string({ unit: fc.constantFrom(..."\\`*_[]()<>|#-+=~!&:.1a \n\t", "```", "    "), minLength: 1 });
  const property = fc.property(
    fc.oneof(
      fc.constantFrom(...HOSTILE),
      marks.map((text) => `${text}z`),
      marks.map((text) => `z${text}`),
    ),
    (text) => {
      Object.assign(entry, {
        title: text,
        detail: text,
        outputs: [{ name: "stdout", text }],
        changes: [{ path: text, kind: "added" }],
      });
      Object.assign(entry.findings[0], { path: text, message: text });
      entry.limitations[0].message = text;
      expect(tagsIn(renderReport(report, "markdown"))).toEqual(expected);
    },
  );
  fc.assert(property, { numRuns: 500 });
});

it("writes JUnit that a strict parser reads back", async () => {
  const [suite] = elements(parseXml(renderReport(await reportOn(hostileReceipts()), "junit")).root);
  expect(suite.attributes).toMatchObject({ tests: "6", failures: "5" });
  const failures = elements(suite).flatMap(elements);
  expect(failures.map(({ attributes }) => attributes.message)).toContain(`touched ${HOSTILE[1]}`);
});

it("skips an unverified receipt in JUnit", async () => {
  expect(renderReport(await reportOn(receiptsOf({ declare: null })), "junit")).toMatch(/skipped="1".*<skipped /s);
});

it("writes SARIF with all that GitHub requires, within its limit", async () => {
  const log = JSON.parse(
    renderReport(await reportOn(receiptsOf({ changed: ["a b/[id]#.ts", ...many(5100)] })), "sarif"),
  );
  const [{ tool, results, invocations }] = log.runs;
  const text = { text: expect.stringMatching(/./) };
  expect(tool.driver.rules).toEqual([
    {
      id: "undeclared_change",
      shortDescription: text,
      fullDescription: { text: expect.stringContaining("--declare") },
      help: { text: expect.stringContaining("declare it") },
    },
  ]);
  expect(results[0]).toMatchObject({
    ruleId: "undeclared_change",
    level: "error",
    message: { text: "a b/\\[id\\]#.ts is not declared (task)" },
    locations: [{ physicalLocation: { artifactLocation: { uri: "a%20b/%5Bid%5D%23.ts" }, region: { startLine: 1 } } }],
  });
  expect(new Set(results.map((result) => result.partialFingerprints.primaryLocationLineHash)).size).toBe(5000);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe("101 further results are left out");
});

it("escapes annotations, and keeps to ten of a level", async () => {
  const page = renderReport(
    await reportOn(receiptsOf({ task: "50%: a,b", changed: ["a,b:\n%0A", ...many(30)] })),
    "github",
  );
  const errors = page.match(/^::error .*/gm);
  expect(errors[0]).toBe(
    "::error file=a%2Cb%3A%0A%250A,title=Counterfoil%3A 50%25%3A a%2Cb::a,b:\\n%250A is not declared [undeclared_change]",
  );
  expect([errors.length, errors[9]]).toEqual([10, expect.stringContaining("and 22 more")]);
});

it("keeps the job summary within 1 MiB, with the failures in it", async () => {
  const report = await reportOn(receiptsOf({ task: "é".repeat(900) }, { task: "failed", changed: ["x"] }));
  report.tasks.push(...Array(1000).fill(report.tasks[1]));
  for (const used of [0, 1_000_000]) {
    const summary = renderJobSummary(report, used);
    expect(used + Buffer.byteLength(summary)).toBeLessThanOrEqual(2 ** 20);
    expect(summary).toMatch(/FAIL: failed.*left out for its size/s);
  }
  expect(renderJobSummary(report, 2 ** 20)).toBe("");
});

describe("a check with many tests", () => {
  async function reportWith(count, text = "x") {
    const report = await reportOn(receiptsOf({ changed: ["x"] }, { task: "second", changed: ["y"] }));
    for (const { entries } of report.tasks) {
      entries[0].tests = many(count).map((test) => ({
        test,
        change: "edited",
        outcome: "weaker",
        tone: "warn",
        before: [text + test],
        after: [text],
      }));
      entries[0].limitations.push({ code: "experiments_cut_short", message: "Time ran out." });
      entries[0].findings[0].patch = `@@ -1 +1 @@\n ${text}\n-${text}\n`;
    }
    return report;
  }

  it("fits a comment, keeps every finding, and counts what it left out", async () => {
    const page = renderReport(await reportWith(1000), "markdown");
    expect(page.length).toBeLessThanOrEqual(65_536);
    expect(page.match(/\*\*error\*\*/g)).toHaveLength(2);
    expect(page.match(/^- edited/gm).length + Number(/left out for its size: (\d+) test/.exec(page)[1])).toBe(2000);
  });

  it.each(["text", "markdown", "html", "sarif", "github"])(
    "lists them in %s, and sets the undecided apart from the caveats",
    async (format) => {
      const page = renderReport(await reportWith(2), format);
      expect(page).toMatch(/undecided:\S* Time ran out/i);
      expect(page.match(/Time ran out/g)).toHaveLength(2);
      expect(page).toMatch(/edited.*lib\/1.js.*weaker/);
    },
  );

  it("keeps their lines as text", async () => {
    const expected = tagsIn(renderReport(await reportWith(2), "markdown"));
    for (const text of [...HOSTILE, "```", "\n```\n<b>"]) {
      const report = await reportWith(2, text);
      expect(tagsIn(renderReport(report, "markdown"))).toEqual(expected);
      for (const format of ["text", "markdown", "github"])
        expect(renderReport(report, format)).not.toMatch(/^\s*::error::forged/m);
    }
  });
});
