import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { cliPath, sh, tempFolder, writeFiles } from "#support";
import { AGENTS, diagnose, installHooks } from "../src/internal.js";

beforeEach(() => void vi.stubEnv("HOME", tempFolder()));
afterEach(() => vi.unstubAllEnvs());

const BIN = "node_modules/.bin/counterfoil";

/** A project with its own copy, in a folder that is awkward for a shell. */
function installed(agent) {
  const dir = join(tempFolder(), "Jo's $repo");
  for (const folder of ["node_modules/.bin", ".git", "sub"]) mkdirSync(join(dir, folder), { recursive: true });
  symlinkSync(cliPath, join(dir, BIN));
  const { hooks } = JSON.parse(installHooks(agent, { dir }).text);
  const commands = Object.values(hooks).map(([entry]) => (entry.hooks?.[0] ?? entry).command);
  const check = (from = dir) => diagnose({ dir: from }).checks.find(({ name }) => name === `${agent} hooks`);
  return { dir, hooks, commands, check };
}

describe.each(AGENTS)("%s", (agent) => {
  it("starts the project's own copy, and gives a teammate who lacks it a notice", () => {
    const { dir, commands, check } = installed(agent);
    expect(commands.join()).not.toContain("npx");
    expect(check().state).toBe("ok");
    sh(dir, "rm -r node_modules");
    expect(check()).toMatchObject({ state: "broken" });
    const ran = commands.map((command) => spawnSync("sh", ["-c", command], { cwd: dir, encoding: "utf8" }));
    expect(Math.max(...ran.map(({ status }) => status))).toBe(agent === "cursor" ? 1 : 0);
    expect(ran[0].stdout + ran[0].stderr).toContain("Counterfoil is not installed here");
  });
});

it.each([
  ["has no interpreter", "#!/no/such/node\n", /exited 1: .*/],
  ["crashes", "#!/bin/sh\necho no module >&2; exit 7\n", /exited 1: no module/],
  ["does nothing", "#!/bin/sh\n", /did not answer/],
])("doctor fails a command that %s, which cannot block the agent", (_, script, message) => {
  const { dir, check } = installed("gemini");
  sh(dir, `rm ${BIN}`);
  writeFiles(dir, { [BIN]: script });
  sh(dir, `chmod +x ${BIN}`);
  expect(check()).toMatchObject({ state: "broken", message: expect.stringMatching(message) });
});

it("doctor fails the first release's quotes, which Gemini CLI breaks in a path with a space", () => {
  const { dir, check } = installed("gemini");
  installHooks("gemini", { dir, command: `"$GEMINI_PROJECT_DIR"/${BIN}` });
  expect(check().state).toBe("broken");
});

it("doctor warns of a subfolder, for the agents that run no hook there", () => {
  const [claude, codex] = [installed("claude"), installed("codex")];
  expect(claude.check(join(claude.dir, "sub")).warnings).toEqual([
    expect.stringContaining(`start it in ${claude.dir}`),
  ]);
  expect(codex.check(join(codex.dir, "sub")).state).toBe("ok");
});

it("doctor warns until Gemini CLI trusts the folder", () => {
  const { dir, check } = installed("gemini");
  expect(check().warnings).toEqual([expect.stringContaining("not trusted")]);
  writeFiles(process.env.HOME, { ".gemini/trustedFolders.json": JSON.stringify({ [`${dir}/sub`]: "TRUST_PARENT" }) });
  expect(check().warnings).toBeUndefined();
});

it("doctor names the hooks that Codex does not trust as they now stand", () => {
  const { dir, check } = installed("codex");
  const key = (event) => JSON.stringify(`${dir}/.codex/hooks.json:${event}:0:0`);
  writeFiles(process.env.HOME, { ".codex/config.toml": `[hooks.state.${key("stop")}]\ntrusted_hash = "sha256:old"\n` });
  expect(check().warnings).toEqual([expect.stringMatching(/Codex skips them: SessionStart, .*, Stop, /)]);
});

it("asks for no more time at a session's end than Codex gives, and hears of it from Gemini CLI", () => {
  expect(installed("codex").hooks.SessionEnd[0].hooks[0].timeout).toBe(3);
  expect(installed("gemini").hooks.SessionEnd).toHaveLength(1);
});
