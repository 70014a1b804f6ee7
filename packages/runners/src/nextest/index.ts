import { cargo } from "../cargo/index.js";
import type { Runner } from "../runner.js";

/** It is never detected, since `cargo test` runs the same tests, and the doctests too. Cargo's shim starts its hook. */
export const nextest: Runner = {
  name: "nextest",
  title: "cargo-nextest",
  starts: /^cargo ([+-]\S+ )*nextest r(un)?( |$)/,
  config: [{ pattern: "**/nextest.toml" }],
  outerEnv: /^NEXTEST(_(RUN_ID|EXECUTION_MODE))?$/,
  isAssertion: cargo.isAssertion,
  sharesWith: cargo.sharesWith,
  selects: true,
  serves: true,
};
