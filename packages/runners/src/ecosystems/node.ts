import { scriptPath } from "../assets.js";
import { ava } from "../ava/index.js";
import { bun } from "../bun/index.js";
import type { Ecosystem } from "../ecosystem.js";
import { jest } from "../jest/index.js";
import { mocha } from "../mocha/index.js";
import { nodeTest } from "../node-test/index.js";
import { playwright } from "../playwright/index.js";
import type { NodeHook } from "../reporting/standalone/node-preload.cjs.js";
import { tape } from "../tape/index.js";
import { joined } from "../variables.js";
import { vitest } from "../vitest/index.js";
import { byTestScript } from "../wrappers/manifest.js";
import { byBuildScript } from "../wrappers/workspace.js";

const runners = [vitest, jest, mocha, ava, tape, nodeTest, bun, playwright];

export const node: Ecosystem = {
  name: "node",
  languages: { JavaScript: ".js", TypeScript: ".ts", Vue: ".vue", Svelte: ".svelte" },
  runners,
  projectFile: /^package\.json$/,
  detect: byTestScript,
  detectBuild: byBuildScript,
  config: [{ pattern: "**/{.taprc,.npmrc,karma.conf.*,karma.config.*}" }],
  manifestKeys: ["tap", "config"],
  standIns: ["**/node_modules/**/*", "**/{.yarnrc,.yarnrc.yml,.pnpmfile.cjs}"],
  tools: ["node", "bun"],
  packages: /^(node_modules|\.yarn|\.pnp\..+)$/,
  litter: ["node_modules"],
  remembers: /^(\.(turbo|nx|wireit)|.*\.tsbuildinfo)$/,
  environment: () => ({
    // Turborepo refuses the older variables beside the first. Its strict mode would drop those of our reporters.
    TURBO_CACHE: "local:,remote:",
    TURBO_FORCE: undefined,
    TURBO_REMOTE_ONLY: undefined,
    TURBO_REMOTE_CACHE_READ_ONLY: undefined,
    TURBO_TOKEN: undefined,
    TURBO_ENV_MODE: "loose",
    TURBO_DAEMON: "false",
    NX_SKIP_NX_CACHE: "true",
    NX_SKIP_REMOTE_CACHE: "true",
    NX_NO_CLOUD: "true",
    NX_DAEMON: "false",
    WIREIT_CACHE: "none",
    MOON_CACHE: "off",
    RUSH_BUILD_CACHE_ENABLED: "0",
    BACKFILL_MODE: "PASS",
    // Since version 11, pnpm installs before it runs a script.
    pnpm_config_verify_deps_before_run: "false",
  }),
  hookVariables({ env }) {
    const hooks = runners
      .flatMap(({ hooks }) => hooks?.node ?? [])
      .map(
        ({ module, program, script, imported }): NodeHook => [
          module?.source ?? null,
          program?.source ?? null,
          scriptPath(script),
          imported,
        ],
      );
    return {
      NODE_OPTIONS: joined(" ", env.NODE_OPTIONS, `--require=${JSON.stringify(scriptPath("node-preload.cjs"))}`),
      COUNTERFOIL_NODE_HOOKS: JSON.stringify(hooks),
    };
  },
};
