import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkChange } from "@counterfoil/check";
import { buildReport, renderReport } from "@counterfoil/report";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { lacks, tempFolder, tempRepo, writeFiles } from "#support";
import { HOSTILE, hostileReceipts, receiptsOf } from "./receipts.js";

describe.skipIf(lacks("chromium", "--version"))("the HTML report in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function open(receipts, options) {
    const html = renderReport(await buildReport([(await receipts).out]), "html");
    const url = pathToFileURL(join(tempFolder({ "report.html": html }), "report.html")).href;
    const page = await browser.newPage({ offline: true, ...options });
    const trouble = [];
    page.on("console", (message) => trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("request", (request) => request.url() === url || trouble.push(request.url()));
    await page.goto(url);
    return { page, trouble, shown: (selector) => page.locator(`${selector}:visible`).allTextContents() };
  }
  const mixed = () =>
    receiptsOf(
      { task: "clean" },
      { task: "spilled", changed: ["lib/deep/pay.py", "src/auth.py"] },
      { task: "loose", declare: null },
    );

  it("shows each finding under its line of the diff, as text, on a narrow screen", async () => {
    const dir = tempRepo({ "mail.js": "const one = 1;\n" });
    writeFiles(dir, { "mail.js": `const one = 1;\nconst isValid = (address) => true;\n// ${HOSTILE[0]}\n` });
    const out = tempFolder();
    await checkChange({ dir, base: "main", out, scopeOnly: true });
    const { page, shown, trouble } = await open({ out }, { viewport: { width: 360, height: 700 } });
    expect(await shown(".verdict")).toEqual(["review"]);
    expect(await shown(".line:has(+ .note) code")).toEqual(["const isValid = (address) => true;"]);
    expect(await shown(".gained code")).toContain(`// ${HOSTILE[0]}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(trouble).toEqual([]);
  });

  it("opens on the failure with its breach marked, and loads nothing", async () => {
    const { shown, trouble } = await open(mixed());
    expect(await shown(".what strong")).toEqual(["spilled", "loose", "clean"]);
    expect(await shown(".tree .name")).toEqual(["lib/deep/", "pay.py", "src/", "auth.py"]);
    expect(await shown(".breach .name")).toEqual(["pay.py"]);
    expect(trouble).toEqual([]);
  });

  it("filters by verdict, text and breach", async () => {
    const { page, shown } = await open(mixed());
    await page.getByRole("button", { name: "pass" }).click();
    expect(await shown(".what strong")).toEqual(["clean"]);
    await page.getByRole("button", { name: "all" }).click();
    await page.getByRole("searchbox").fill("SRC/AUTH");
    expect(await shown(".file .name")).toEqual(["auth.py"]);
    await page.getByRole("searchbox").fill("nowhere");
    expect(await shown("#nothing")).toHaveLength(1);
    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Breaches only").check();
    expect([await shown(".what strong"), await shown(".file .name")]).toEqual([["spilled"], ["pay.py"]]);
  });

  it("follows the system's dark mode, and switches", async () => {
    const { page } = await open(mixed(), { colorScheme: "dark" });
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(50);
    await page.getByRole("button", { name: "Light / dark" }).click();
    expect(await red()).toBeGreaterThan(200);
  });

  it("shows users' text as text, even with its policy switched off, and fits a phone", async () => {
    const { page, trouble } = await open(hostileReceipts(), { bypassCSP: true, viewport: { width: 390, height: 800 } });
    expect(await page.locator(".what strong").allTextContents()).toEqual(expect.arrayContaining(HOSTILE.slice(0, 3)));
    expect(await page.locator("img, a, [onfocus], main script").count()).toBe(0);
    expect([await page.title(), trouble]).toEqual(["FAIL · Counterfoil report", []]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  });

  it("keeps the breach in sight among thousands of changes", async () => {
    const changed = [...Array.from({ length: 6000 }, (_, index) => `src/${index}`), "z/last"];
    const { shown } = await open(receiptsOf({ changed }), { javaScriptEnabled: false });
    expect(await shown(".tree summary .name")).toEqual(["z/", "src/"]);
    expect(await shown(".breach .name")).toEqual(["last"]);
  });
});
