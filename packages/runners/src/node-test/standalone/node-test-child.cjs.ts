// Preloaded into the process of each test file. Results that are still on their way are lost at process.exit.
import { appendFileSync } from "node:fs";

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
