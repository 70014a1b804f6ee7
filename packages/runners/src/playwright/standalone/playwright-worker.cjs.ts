// Preloaded into Playwright's workers in a run with mutants. It gives each page a switch, and logs what the page reaches.
import { appendFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

interface BrowserContext {
  exposeFunction(name: string, body: (line: string) => void): Promise<unknown>;
  addInitScript(script: string): Promise<unknown>;
}

const folder = process.env.COUNTERFOIL_SWITCH;
const { _instrumentation: instrumentation } = createRequire(process.argv[1] ?? __filename)("playwright-core");
instrumentation?.addListener({
  async runAfterCreateBrowserContext(context: BrowserContext) {
    const state = JSON.stringify(readFileSync(`${folder}/state`, "utf8"));
    await context.exposeFunction("counterfoilLog", (line) => appendFileSync(`${folder}/hits`, line));
    const script = readFileSync(join(__dirname, "playwright-page.cjs"), "utf8");
    await context.addInitScript(`(() => { ${script}\ncounterfoilSwitch.set(${state}); })();`);
  },
});
