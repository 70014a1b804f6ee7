import { cargo } from "../cargo/index.js";
import type { Ecosystem } from "../ecosystem.js";
import { nextest } from "../nextest/index.js";

export const rust: Ecosystem = {
  name: "rust",
  languages: { Rust: ".rs" },
  runners: [cargo, nextest],
  projectFile: /^Cargo\.toml$/,
  tools: ["cargo", "rustc"],
  compiles: true,
  environment: ({ RUSTC_WRAPPER }) => (RUSTC_WRAPPER?.includes("sccache") ? { RUSTC_WRAPPER: "" } : {}),
};
