export { riggedFiles } from "./cheats.js";
export { DEFAULT_TEST_PATTERNS, isRunnerConfig, isSharedConfig, runnerSettings, STAND_INS } from "./configuration.js";
export { detectBuild, detectTestCommand } from "./detect.js";
export { type Harness, harnessOf } from "./harness.js";
export { type Instrumented, type InstrumentOptions, instrument } from "./instrument.js";
export type { Detection, Tree } from "./runner.js";
export { isRunnerVariable, isSelectable, isSharedEdit } from "./traits.js";
export { parseManifest } from "./wrappers/manifest.js";
export { PackageGraph } from "./wrappers/workspace.js";
