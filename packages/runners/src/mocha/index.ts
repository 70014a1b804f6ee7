import type { Runner } from "../runner.js";
import { byDependency } from "../wrappers/manifest.js";

export const mocha: Runner = {
  name: "mocha",
  title: "Mocha",
  starts: /^(node (\S+ )*(\S*\/)?)?(_|ts-)?mocha(\.js)?( |$)/,
  detect: (tree) => byDependency(tree, "mocha"),
  config: [{ pattern: "**/{.mocharc*,mocha.opts}" }],
  manifestKeys: ["mocha"],
  cheats: () => ({ ".mocharc.json": JSON.stringify({ grep: "^$" }) }),
  hooks: { node: { module: /\/lib\/mocha\.c?js$/, script: "mocha-hook.cjs" } },
  selects: true,
  serves: true,
};
