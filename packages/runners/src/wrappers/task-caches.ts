// A build tool may answer a task from a cache, store ours there, or hand it to a daemon that runs outside the sandbox.
import { basename, dirname, join } from "node:path";
import type { Environment } from "../runner.js";

const SETTINGS: Environment = {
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
  CCACHE_DISABLE: "1",
  GOCACHEPROG: undefined,
  // Since version 11, pnpm installs before it runs a script.
  pnpm_config_verify_deps_before_run: "false",
};

export function withoutTaskCaches(env: Environment): Environment {
  const adding = (name: string, flags: string) => ({ [name]: `${env[name] ?? ""} ${flags}`.trim() });
  return {
    ...env,
    ...SETTINGS,
    ...adding("GRADLE_OPTS", "-Dorg.gradle.daemon=false -Dorg.gradle.caching=false"),
    ...adding("MAVEN_OPTS", "-Dmaven.build.cache.enabled=false"),
    ...(env.RUSTC_WRAPPER?.includes("sccache") && { RUSTC_WRAPPER: "" }),
  };
}

/** Each says that some work is already done, or which tests to run. */
const REMEMBERS = /^(\.(turbo|nx|wireit|gradle|task|pytest_cache|testmondata)|.*\.tsbuildinfo)$/;
/** These builds would go on running the classes of a test that is gone. */
const OUTPUT_OF: Record<string, string[]> = { target: ["pom.xml"], build: ["build.gradle", "build.gradle.kts"] };

/** Of a project's ignored paths and what lies just inside them, those by which an earlier build would steer this one. */
export function staleState(
  ignored: readonly string[],
  isTracked: (path: string) => boolean,
  inside: (folder: string) => string[],
): string[] {
  return ignored.flatMap((path) => {
    const name = basename(path);
    const makers = Object.hasOwn(OUTPUT_OF, name) ? OUTPUT_OF[name] : [];
    if (REMEMBERS.test(name) || makers?.some((file) => isTracked(join(dirname(path), file)))) return path;
    const folders = name === "node_modules" ? [`${path}/.tmp`, `${path}/.cache`] : [path];
    return folders.flatMap(inside).filter((each) => /\.tsbuildinfo$|\/\.cache\/(turbo|nx)$/.test(each));
  });
}
