import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { expect, it } from "vitest";
import { lacks, tempFolder } from "#support";
import { execute } from "../src/index.js";

async function sh(script, options = {}) {
  const cwd = tempFolder();
  let output = "";
  const collect = (chunk) => {
    output += chunk;
    options.onOutput?.();
  };
  const result = await execute({
    command: ["sh", "-c", script],
    cwd,
    onStdout: collect,
    onStderr: collect,
    ...options,
  });
  return { ...result, output, cwd };
}

function isRunning(pid) {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
}

it("reports how the command ended", async () => {
  expect(await sh("echo hi; exit 3")).toMatchObject({ exitCode: 3, signal: null, output: "hi\n", survivors: 0 });
  expect(await sh("kill -KILL $$")).toMatchObject({ exitCode: null, signal: "SIGKILL" });
});

it("gives the command real pipes, which it can open by name", async () => {
  expect(await sh("echo a > /dev/stdout && echo a > /dev/stderr")).toMatchObject({ exitCode: 0, output: "a\na\n" });
});

it("says why a command could not start", async () => {
  const cwd = tempFolder({ plain: "" });
  const cause = async (program, folder = cwd) => (await execute({ command: [program], cwd: folder })).launchError;
  expect(await cause("no-such-program")).toMatch(/not found on PATH/);
  expect(await cause("./plain")).toMatch(/permission denied/);
  expect(await cause("")).toMatch(/empty/);
  expect(await cause("true", join(cwd, "gone"))).toMatch(/folder does not exist/);
});

it.skipIf(lacks("setsid", "true")).each([
  ["a background job", "sleep 60 & echo $!"],
  ["a daemon in its own session", "(setsid sleep 60 >/dev/null 2>&1 & echo $!)"],
  ["a job with no environment", "env -i sleep 60 & echo $!"],
])("ends %s that outlives the command", async (_, script) => {
  const result = await sh(script);
  expect(result).toMatchObject({ exitCode: 0, survivors: 1, escaped: false });
  expect(isRunning(Number(result.output))).toBe(false);
});

it("kills a tree that ignores TERM once its grace is over", async () => {
  const result = await sh("trap '' TERM; sleep 60 & echo $!; wait", { timeoutMs: 500, graceMs: 100 });
  expect(result).toMatchObject({ timedOut: true, signal: "SIGKILL" });
  expect(isRunning(Number(result.output))).toBe(false);
});

it("sends a signal once, and waits for a grandchild's clean-up", async () => {
  const stop = new AbortController();
  const inner =
    "trap 'echo INT >> log; sleep 0.4; echo done >> log; exit' INT; echo ready; while :; do sleep 0.05; done";
  const result = await sh(`sh -c "${inner}"; true`, { signal: stop.signal, onOutput: () => stop.abort("SIGINT") });
  expect(result.interrupted).toBe(true);
  expect(readFileSync(join(result.cwd, "log"), "utf8")).toBe("INT\ndone\n");
});

it("does not start once it has been told to stop", async () => {
  const result = await sh("touch started", { signal: AbortSignal.abort() });
  expect([result.interrupted, existsSync(join(result.cwd, "started"))]).toEqual([true, false]);
});

it("loses nothing to a slow reader, and queues little for it", async () => {
  let queued = 0;
  const slow = new Writable({
    write(_chunk, _encoding, done) {
      queued = Math.max(queued, slow.writableLength);
      setTimeout(done, 2);
    },
  });
  const result = await sh("head -c 5000000 /dev/zero", { echo: { stdout: slow } });
  expect(result.output.length).toBe(5_000_000);
  expect(queued).toBeLessThan(1_000_000);
});

it.skipIf(lacks("setsid", "true"))("finds a daemon at whatever point of its start the command ends", async () => {
  const chain = "env ".repeat(40);
  for (let round = 0; round < 6; round++) {
    const result = await sh(`(setsid ${chain} sleep 60 >/dev/null 2>&1 & echo $!)`);
    expect([result.survivors, isRunning(Number(result.output))]).toEqual([1, false]);
  }
});
