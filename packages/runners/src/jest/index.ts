import { join } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import type { Runner } from "../runner.js";
import { byDependency } from "../wrappers/manifest.js";

export const jest: Runner = {
  name: "jest",
  title: "Jest",
  starts: /^((node (\S+ )*(\S*\/)?)?jest(\.js)?|(react-scripts|craco) test)( |$)/,
  detect: (tree) => byDependency(tree, "jest"),
  config: [{ pattern: "**/jest.{config,conf,workspace,setup}.*" }, { pattern: "**/{.babelrc*,babel.config.*}" }],
  manifestKeys: ["jest"],
  cheats: () => ({ "jest.config.json": JSON.stringify({ passWithNoTests: true, testNamePattern: "^$" }) }),
  outerEnv: /^JEST_WORKER_ID$/,
  hooks: { node: { module: /\/jest-config\/build\/index\.js$/, script: "jest-hook.cjs" } },
  selects: true,
  serves: true,
  cache({ tree, env }) {
    const path = join(realLocation(env.TMPDIR || "/tmp"), `jest_${process.getuid?.().toString(36)}`);
    const isNode = tree.paths.some((each) => each.endsWith("package.json"));
    return isNode ? { name: "jest", path, variable: "COUNTERFOIL_JEST_CACHE" } : undefined;
  },
};
