import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { counterfoil, sh, tempFolder } from "#support";

it("begins, gives the verdict so far, ends, shows the lines and undoes", () => {
  const cwd = tempFolder({ "src/a": "1\n", b: "old\n" });
  const call = (...args) => counterfoil(args, { cwd });
  expect(call("begin", "--task", "first", "--declare", "src", "--undoable").status).toBe(0);
  expect(call("begin", "--task", "second")).toMatchObject({ status: 1, stderr: expect.stringContaining('"first"') });
  sh(cwd, "echo 2 > src/a");
  expect(counterfoil(["status"], { cwd: join(cwd, "src") }).status).toBe(0);
  sh(cwd, "printf 'new\\t\\033[2J\\n' > b");
  expect(call("status", "--json")).toMatchObject({ status: 1, json: { findings: [{ path: "b" }] } });

  const ended = call("end");
  const receipt = /written to (.*)/.exec(ended.stderr)[1];
  expect([ended.status, call("verify", receipt).status]).toEqual([1, 0]);
  expect(call("end", "--json")).toMatchObject({ status: 5, json: { code: "no_open_work" } });
  expect(call("diff", receipt, "b").stdout).toBe("--- a/b\n+++ b/b\n@@ -1,1 +1,1 @@\n-old\n+new\t\\x1b[2J\n");
  expect(call("undo", receipt, "--dry-run").stdout).toBe("would restore b\n");
  expect(call("undo", receipt).status).toBe(0);
  expect(sh(cwd, "cat src/a b")).toBe("2\nold\n");
  expect(call("cache", "prune", "--all", "--json").json.stored_bytes).toBe(0);
});

it.each([
  ["removed", (folder) => rmSync(folder, { recursive: true })],
  ["damaged", (folder) => sh(folder, "find . -type f -exec truncate -s 9 {} +")],
])("fails work whose state folder was %s", (_, lose) => {
  const options = { cwd: tempFolder(), env: { XDG_STATE_HOME: tempFolder() } };
  counterfoil(["begin", "--declare", "a"], options);
  lose(options.env.XDG_STATE_HOME);
  expect(counterfoil(["end", "--json"], options)).toMatchObject({
    status: 1,
    json: { findings: [{ code: "baseline_lost" }] },
  });
  expect(counterfoil(["verify", "receipts"], options).status).toBe(0);
  expect(counterfoil(["begin"], options).status).toBe(0);
});

it("installs a hook command that works as written", () => {
  const cwd = tempFolder({ "counterfoil.json": '{"declare": ["a"]}' });
  counterfoil(["hook", "install", "gemini"], { cwd });
  const { command } = JSON.parse(readFileSync(join(cwd, ".gemini/settings.json"), "utf8")).hooks.BeforeTool[0].hooks[0];
  const event = { hook_event_name: "BeforeTool", cwd, tool_name: "replace", tool_input: { file_path: "b" } };
  expect(JSON.parse(sh(cwd, `echo '${JSON.stringify(event)}' | ${command}`)).decision).toBe("deny");
  expect(counterfoil(["doctor"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/OK.*gemini hooks/),
  });
});

it("never exits 2, or prints to stdout, for a fault of its own", () => {
  const cwd = tempFolder({ "counterfoil.json": "{" });
  const stop = JSON.stringify({ hook_event_name: "Stop", cwd });
  const calls = [
    [["nobody"], stop],
    [["claude", "--nope"], stop],
    [[], stop],
    [["claude"], stop],
    [["claude"], "{"],
  ];
  const results = calls.map(([args, input]) => counterfoil(["hook", ...args], { cwd, input }));
  expect(results.map(({ status, stdout }) => `${status}${stdout}`)).toEqual(["1", "1", "1", "1", "0"]);
});

it("lets a mended turn supersede its breach in a report, but not a later turn with the same prompt", () => {
  const cwd = tempFolder({ "counterfoil.json": '{"declare": []}' });
  const send = (hook_event_name) =>
    counterfoil(["hook", "claude"], { cwd, input: JSON.stringify({ hook_event_name, cwd, prompt: "continue" }) });
  const turn = (...scripts) => {
    send("UserPromptSubmit");
    for (const script of scripts) {
      sh(cwd, script);
      send("Stop");
    }
    return counterfoil(["report", "receipts", "--latest"], { cwd }).status;
  };
  expect([turn("touch a", "rm a"), turn("touch a"), turn("true")]).toEqual([0, 1, 1]);
});
