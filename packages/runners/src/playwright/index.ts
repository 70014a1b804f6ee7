import type { Runner } from "../runner.js";
import { byDependency } from "../wrappers/manifest.js";

export const playwright: Runner = {
  name: "playwright",
  title: "Playwright Test",
  starts: /^playwright test( |$)/,
  async detect(tree) {
    const found = await byDependency(tree, "@playwright/test");
    return found && { ...found, command: ["node_modules/.bin/playwright", "test"] };
  },
  config: [{ pattern: "**/playwright.config.*" }],
  outerEnv: /^(PW_TEST_REPORTER|TEST_(WORKER|PARALLEL)_INDEX)$/,
  hooks: {
    node: { program: /\/(\.bin\/playwright|(@playwright\/test|playwright)\/cli\.js)$/, script: "playwright-hook.cjs" },
  },
  selects: true,
  hidesLoads: true,
};
