import type { Runner } from "../runner.js";
import { byDependency } from "../wrappers/manifest.js";

export const vitest: Runner = {
  name: "vitest",
  title: "Vitest",
  starts: /^(node (\S*\/)?)?vitest(\.mjs)?( |$)/,
  detect: (tree) => byDependency(tree, "vitest", "run"),
  config: [{ pattern: "**/{vitest,vite}.{config,conf,workspace,setup}.*" }],
  manifestKeys: ["vitest"],
  cheats: () => ({
    "vitest.config.mjs": `export default ${JSON.stringify({ test: { passWithNoTests: true, testNamePattern: "^$" } })};\n`,
  }),
  outerEnv: /^VITEST(_WORKER_ID|_POOL_ID|_MODE)?$/,
  hooks: { node: { program: /\/vitest(\.mjs)?$/, imported: "/vitest/dist/node.js", script: "vitest-hook.cjs" } },
  selects: true,
  serves: true,
};
