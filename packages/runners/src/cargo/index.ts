import { lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Runner } from "../runner.js";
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
  ecosystem: "rust",
  starts: /^cargo ([+-]\S+ )*t(est)?( |$)/,
  async detect(tree) {
    if (!tree.paths.includes("Cargo.toml")) return undefined;
    const isWorkspace = /^\s*\[workspace\b/m.test(await readText(tree, "Cargo.toml"));
    return { command: ["cargo", "test", ...(isWorkspace ? ["--workspace"] : [])], because: "there is a Cargo.toml" };
  },
  testPatterns: ["**/src/**/{test,tests}.rs"],
  config: [
    { pattern: "**/{nextest.toml,.cargo/config,.cargo/config.toml}" },
    { pattern: "**/Cargo.toml", part: testSettings },
  ],
  hooks: { shim: { program: "cargo", script: "cargo-shim.sh" } },
  selects: true,
  async prepare({ dir, tree, cache }) {
    // The build folder is kept between checkouts, so only the first run compiles the dependencies. The user's own
    // shared folder is not used, since Cargo could run another tree's programs from it.
    const target = join(cache, "cargo-target");
    if (tree.paths.includes("Cargo.toml") && !lstatSync(join(dir, "target"), { throwIfNoEntry: false })) {
      mkdirSync(target, { recursive: true });
      symlinkSync(target, join(dir, "target"));
    }
    return { env: { CARGO_TARGET_DIR: target, COUNTERFOIL_CARGO_PROJECT: dir } };
  },
  sharesWith: (path, _, edited) => path.endsWith(".rs") && /\b(pub|impl|macro_rules)\b/.test(edited),
};
