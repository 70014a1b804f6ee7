import type { Runner } from "../runner.js";
import { byDependency } from "../wrappers/manifest.js";

export const ava: Runner = {
  name: "ava",
  title: "AVA",
  starts: /^ava( |$)/,
  detect: (tree) => byDependency(tree, "ava"),
  config: [{ pattern: "**/ava.config.*" }],
  manifestKeys: ["ava"],
  hooks: { node: { program: /\/(\.bin\/ava|ava\/(entrypoints\/)?cli\.m?js)$/, script: "ava-hook.cjs" } },
  selects: true,
};
