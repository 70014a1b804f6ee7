import { resolve } from "node:path";
import { type Confinement, prepareSandbox, type SandboxOptions } from "@counterfoil/exec";
import { DEFAULT_TEST_PATTERNS } from "@counterfoil/runners";
import { DEFAULT_TIMEOUT_SECONDS } from "./test-run.js";

interface Given {
  tests?: readonly string[];
  junit?: readonly string[];
  setup?: string;
  timeout?: number;
}

/** The settings of a suite: as the caller gives them, else as `counterfoil.json` has them, else the usual ones. */
export function settleSuite(options: Given, config: Given) {
  return {
    tests: [...(options.tests ?? config.tests ?? DEFAULT_TEST_PATTERNS)],
    junit: [...(options.junit ?? config.junit ?? [])],
    setup: options.setup ?? config.setup ?? null,
    timeout: options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
  };
}

interface SandboxConfig {
  confine?: boolean;
  "no-network"?: boolean;
  "allow-write"?: readonly string[];
  "allow-services"?: boolean;
  unconfined?: boolean;
}

/** What the tests may reach, settled in the same way. `dir` holds that file, and `key` is a private key to hide. */
export function settleSandbox(options: SandboxOptions, config: SandboxConfig, dir: string, key?: string): Confinement {
  const settled = {
    confine: options.confine ?? config.confine,
    noNetwork: options.noNetwork ?? config["no-network"],
    allowWrite: [...(config["allow-write"] ?? []).map((path) => resolve(dir, path)), ...(options.allowWrite ?? [])],
    allowServices: options.allowServices ?? config["allow-services"],
    unconfined: options.unconfined ?? config.unconfined,
  };
  return prepareSandbox(settled, { key });
}
