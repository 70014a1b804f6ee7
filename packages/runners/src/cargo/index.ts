import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Runner } from "../runner.js";
import { withoutAbsent } from "../selection.js";
import { readText, tomlValues } from "../tree.js";

/** What decides which test programs are built. A new `[[test]]` only adds one, so its name and path are left out. */
function testSettings(text: string): unknown {
  const [auto, tests, bins, ...library] = tomlValues(
    text,
    "package.autotests",
    "test",
    "bin",
    "lib.test",
    "lib.doctest",
    "lib.harness",
  );
  const switchedOff = [tests, bins]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .filter((target) => {
      const { test, harness } = Object(target);
      return test === false || harness === false;
    });
  return [auto, library, switchedOff, tomlValues(text, "profile.test")];
}

export const cargo: Runner = {
  name: "cargo",
  title: "`cargo test`",
  starts: /^cargo ([+-]\S+ )*t(est)?( |$)/,
  async detect(tree) {
    if (!tree.paths.includes("Cargo.toml")) return undefined;
    const isWorkspace = /^\s*\[workspace\b/m.test(await readText(tree, "Cargo.toml"));
    return { command: ["cargo", "test", ...(isWorkspace ? ["--workspace"] : [])], because: "there is a Cargo.toml" };
  },
  testPatterns: ["**/src/**/{test,tests}.rs"],
  config: [{ pattern: "**/{.cargo/config,.cargo/config.toml}" }, { pattern: "**/Cargo.toml", part: testSettings }],
  hooks: { shim: { program: "cargo", script: "cargo-shim.sh" } },
  isAssertion: ({ raisedAt }) => raisedAt !== undefined,
  selects: true,
  serves: true,
  select: async (selection, run) => withoutAbsent(selection, run, /\.rs$/),
  prepare: async ({ dir }) => ({ env: { COUNTERFOIL_CARGO_PROJECT: dir } }),
  cache({ tree, dir, root }) {
    // A folder that the user shares among checkouts is not used, since Cargo could run another tree's programs from it.
    const path = [dir, root].map((folder) => join(folder, "target")).find(existsSync) ?? join(dir, "target");
    const isRust = tree.paths.some((each) => each.endsWith("Cargo.toml"));
    return isRust ? { name: "cargo", path, variable: "CARGO_TARGET_DIR", goesByDate: true } : undefined;
  },
  sharesWith: (path, _, edited) => path.endsWith(".rs") && /\b(pub|impl|macro_rules)\b/.test(edited),
};
