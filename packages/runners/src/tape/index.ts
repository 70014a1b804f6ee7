import type { Runner } from "../runner.js";

export const tape: Runner = {
  name: "tape",
  title: "tape",
  starts: /^tape( |$)/,
  hooks: { node: { module: /\/tape\/lib\/results\.js$/, script: "tape-hook.cjs" } },
  isAssertion: () => true,
  selects: true,
};
