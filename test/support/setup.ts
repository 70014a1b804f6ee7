import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

// Tests never touch the caches or state of whoever runs them.
const home = mkdtempSync(join(tmpdir(), "counterfoil-home-"));
process.env.XDG_CACHE_HOME = join(home, "cache");
process.env.XDG_STATE_HOME = join(home, "state");
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.COUNTERFOIL_TEST_SEED ?? 1) });

// In a pull request's own CI, these would name the base of every check that a test makes.
for (const name of Object.keys(process.env))
  if (/^(GITHUB_BASE_REF|CI_MERGE_REQUEST_.*)$/.test(name)) delete process.env[name];
