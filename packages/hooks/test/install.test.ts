import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { tempFolder } from "#support";
import { AGENTS, diagnose, installHooks, uninstallHooks } from "../src/internal.js";

const theirs = {
  permissions: { allow: ["Read"] },
  hooks: { Stop: [{ hooks: [{ type: "command", command: "notify" }] }] },
};

describe.each(AGENTS)("%s", (agent) => {
  it("installs once, however often it is asked, and leaves nothing behind", () => {
    const dir = tempFolder();
    expect(installHooks(agent, { dir, dryRun: true }).text).toContain(`hook ${agent}`);
    expect(readdirSync(dir)).toEqual([]);
    const { path, text } = installHooks(agent, { dir });
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(JSON.parse(text));
    expect(installHooks(agent, { dir })).toMatchObject({ changed: false, text });
    uninstallHooks(agent, { dir });
    expect(readdirSync(dir)).toEqual([]);
  });
});

it("writes each agent's own shape and unit of time", () => {
  const settings = (agent) => JSON.parse(installHooks(agent, { dir: tempFolder(), command: "counterfoil" }).text);
  expect(settings("cursor")).toMatchObject({ version: 1, hooks: { stop: [{ command: "counterfoil hook cursor" }] } });
  expect(settings("gemini").hooks.BeforeTool[0]).toMatchObject({
    matcher: expect.stringMatching(/write_file/),
    hooks: [{ timeout: 600_000 }],
  });
  expect(settings("codex").hooks.Stop).toEqual([
    { hooks: [{ type: "command", command: "counterfoil hook codex", timeout: 600 }] },
  ]);
});

it.each([
  ["two spaces", `${JSON.stringify(theirs, null, 2)}\n`],
  ["tabs and CRLF", JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")],
  ["a comment", '{\n  // why\n  "theme": "dark"\n}\n'],
])("gives settings with %s back byte for byte", (_, text) => {
  const dir = tempFolder({ ".claude/settings.json": text });
  installHooks("claude", { dir, command: "old/counterfoil" });
  expect(installHooks("claude", { dir, command: "counterfoil" }).text).not.toContain("old/");
  uninstallHooks("claude", { dir });
  expect(readFileSync(join(dir, ".claude/settings.json"), "utf8")).toBe(text);
});

it.each([
  '{"a": ',
  "[]",
  '{"hooks": []}',
  '{"hooks": {"Stop": {}}}',
  '{"hooks": null}',
  '{"hooks": {"Stop": null}}',
  '{"hooks": {}, "hooks": {}}',
  '{"hooks": {"Stop": [], "Stop": []}}',
])("leaves the settings %j alone", (text) => {
  const dir = tempFolder({ ".claude/settings.json": text });
  expect(() => installHooks("claude", { dir })).toThrow(expect.objectContaining({ code: "invalid_settings" }));
  expect(readFileSync(join(dir, ".claude/settings.json"), "utf8")).toBe(text);
});

it.each(["settings.json", "settings.local.json"])("doctor notices that %s switches all hooks off", (file) => {
  const dir = tempFolder({ [`.claude/${file}`]: '{ "disableAllHooks": true }' });
  installHooks("claude", { dir });
  const { state, message } = diagnose({ dir }).checks.find(({ name }) => name === "claude hooks");
  expect([state, message]).toEqual(["broken", `.claude/${file} sets disableAllHooks, so none of them runs`]);
});

it("doctor has no verdict on a folder that is not there", () => {
  expect(() => diagnose({ dir: join(tempFolder(), "typo") })).toThrow(/there is no folder/);
});
