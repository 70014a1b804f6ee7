// Preloaded into the process of each test file. Results that are still on their way are lost at process.exit.
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";
import { theSwitch } from "../../serving/switch.js";

const log = process.env.COUNTERFOIL_NODE_EXITS;
const file = process.argv[1];
delete process.env.COUNTERFOIL_NODE_EXITS;
if (log) {
  const { exit } = process;
  process.exit = (code) => {
    const caller = new Error().stack?.split("\n")[2] ?? "";
    if (!caller.includes("node:internal/")) appendFileSync(log, `${file}\0`);
    return exit.call(process, code);
  };
}

// Node takes no notice of which test runs unless it is asked to, and only a map of the tests needs that.
if (process.env.COUNTERFOIL_NODE_MARKS) {
  delete process.env.COUNTERFOIL_NODE_MARKS;
  const { afterEach, beforeEach } = createRequire(__filename)("node:test");
  beforeEach(({ name }: { name: string }) => theSwitch()?.mark([name]));
  afterEach(() => theSwitch()?.mark([]));
}
