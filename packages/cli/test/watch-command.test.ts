import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { cliPath, counterfoil, lacks, sh, tempFolder } from "#support";

const cli = `'${process.execPath}' '${cliPath}'`;
const run = (args, options) => counterfoil(["run", "--declare", "a", ...args], { cwd: tempFolder(), ...options });
const start = (cwd, ...command) =>
  spawn(process.execPath, [cliPath, "run", "--declare", "a", "--", ...command], { cwd });
const receiptsIn = (cwd) =>
  readdirSync(join(cwd, "receipts"))
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(join(cwd, "receipts", name), "utf8")));

it("keeps the command's failure apart from the verdict", () => {
  expect(run(["--json", "--", "sh", "-c", "exit 3"])).toMatchObject({
    status: 4,
    json: { status: "pass", exit_code: 3 },
  });
  expect(run(["--ignore-exit-code", "--", "false"]).status).toBe(0);
  expect(run(["--json", "--timeout", "0.2", "--", "sleep", "60"])).toMatchObject({
    status: 4,
    json: { timed_out: true },
  });
});

it.each([[["--", "no-such-program"]], [["--dir", "missing", "--out", "missing/r", "--", "true"]]])(
  "writes a fail receipt for %j",
  (args) => {
    const { status, json } = run(["--json", ...args]);
    expect([status, json.findings[0].code]).toEqual([1, "launch_failed"]);
    expect(json.detail).toMatch(/^could not launch the command: /);
  },
);

it("passes stdin and output through unaltered, and stores them redacted", () => {
  const env = { DEPLOY_TOKEN: "qZ7vLx29RkPw41Tn" };
  const cwd = tempFolder();
  const script = "cat; printf '\\r\\033[1m%s' $DEPLOY_TOKEN";
  const args = ["--task", `007 ${env.DEPLOY_TOKEN}`, "--redact", "acme-\\d+", "--", "sh", "-c", script, "acme-12"];
  expect(run(args, { cwd, env, input: "in" }).stdout).toBe(`in\r\x1b[1m${env.DEPLOY_TOKEN}`);
  const [receipt] = receiptsIn(cwd);
  expect(JSON.stringify(receipt)).not.toMatch(/qZ7v|acme-/);
  expect(JSON.stringify(receipt)).not.toContain(cwd);
  expect(receipt.task).toBe("007 [REDACTED]");
  expect(receipt.limitations.map(({ code }) => code)).toContain("redaction_best_effort");
});

it("counts every byte, and with --quiet shows none", () => {
  const { json, stderr } = run(["--json", "--quiet", "--", "head", "-c", "1000000", "/dev/zero"]);
  expect(json.stdout).toMatchObject({ bytes: 1_000_000, truncated: true });
  expect(stderr).not.toContain("\0");
});

it("ends a survivor before the second snapshot", () => {
  const { json } = run(["--json", "--", "sh", "-c", "echo hi; sleep 60 &"]);
  expect(json).toMatchObject({ stdout: { text: "hi\n" }, findings: [{ code: "survivors_ended" }] });
});

it("passes TERM on, and still writes a receipt", async () => {
  const cwd = tempFolder();
  const child = start(cwd, "sh", "-c", "echo ready; sleep 60; touch late");
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  expect((await once(child, "exit"))[0]).toBe(143);
  expect(receiptsIn(cwd)).toMatchObject([{ signal: "SIGTERM", changes: [], findings: [{ code: "interrupted" }] }]);
});

it("writes the receipt when its reader leaves early", () => {
  const cwd = tempFolder();
  expect(sh(cwd, `${cli} run -- yes 2>/dev/null | head -1; ${cli} run --json -- yes 2>&1 | head -1`)).toBe("y\ny\n");
  expect(receiptsIn(cwd)).toHaveLength(2);
});

it.each([
  [["--out", "file/receipts"], 5, /could not write receipts/],
  [["--declare", "!a"], 2, /--deny/],
  [["--declar", "a"], 2, /did you mean --declare/],
  [["--timeout", "soon"], 2, /number/],
  [["--sign", "file"], 2, /key/],
  [["--dir", "bad"], 2, /counterfoil.json:1:2: .*did you mean "declare"/],
])("refuses %j before the command starts", (args, status, message) => {
  const cwd = tempFolder({ file: "", "bad/counterfoil.json": '{"declar": []}' });
  const result = run([...args, "--json", "--", "touch", join(cwd, "started")], { cwd });
  expect(result).toMatchObject({ status, json: { ok: false, message: expect.stringMatching(message) } });
  expect(existsSync(join(cwd, "started"))).toBe(false);
});

describe("the record", () => {
  it("takes twenty runs at once", async () => {
    const cwd = tempFolder();
    const exits = await Promise.all(Array.from({ length: 20 }, () => once(start(cwd, "true"), "exit")));
    expect(new Set(exits.map(([code]) => code))).toEqual(new Set([0]));
    expect(readdirSync(join(cwd, "receipts"))).toHaveLength(21);
    expect(counterfoil(["verify", "receipts"], { cwd }).status).toBe(0);
  });

  it("verifies, and takes the next run, after a kill at any moment", async () => {
    const cwd = tempFolder();
    run(["--", "true"], { cwd });
    for (let delay = 0; delay < 16; delay += 2) {
      const child = start(cwd, "echo");
      const exited = once(child, "exit");
      await once(child.stdout, "data").then(() => sleep(delay));
      child.kill("SIGKILL");
      await exited;
      expect(counterfoil(["verify", "receipts"], { cwd }).status).toBe(0);
    }
    expect(run(["--", "true"], { cwd }).status).toBe(0);
  });

  it.skipIf(lacks("bwrap", "--dev-bind", "/", "/", "true"))("stays whole when the disk fills", () => {
    const cwd = tempFolder({ "disk/.keep": "" });
    const script = `cd disk; ${cli} run -- true; ${cli} run -- cp /dev/zero full; echo $?; rm full; ${cli} verify receipts >&2`;
    const small = ["--dev-bind", "/", "/", "--size", "200000", "--tmpfs", join(cwd, "disk")];
    const result = spawnSync("bwrap", [...small, "sh", "-c", script], { cwd, encoding: "utf8" });
    expect(result).toMatchObject({ status: 0, stdout: "5\n", stderr: expect.stringContaining("the disk is full") });
  });
});

describe.skipIf(lacks("tmux", "-V"))("in a terminal", () => {
  async function pressCtrlC(flags, script) {
    const [cwd, outside] = [tempFolder(), tempFolder({ script })];
    const tmux = (...args) =>
      spawnSync("tmux", ["-S", join(outside, "socket"), "-f", "/dev/null", ...args], { encoding: "utf8" });
    const screen = (text) => vi.waitFor(() => expect(tmux("capture-pane", "-p").stdout).toContain(text), 30_000);
    onTestFinished(() => void tmux("kill-server"));
    const line = `trap : INT; ${cli} run ${flags} --declare a -- sh ${outside}/script; echo "exit $?"; sleep 60`;
    tmux("new-session", "-d", "-c", cwd, "sh", "-c", line);
    await screen("ready");
    tmux("send-keys", "C-c");
    await screen("exit ");
    return { screen: tmux("capture-pane", "-p").stdout, receipt: receiptsIn(cwd)[0], log: sh(cwd, "cat a || true") };
  }
  const COUNT_INTERRUPTS = "trap 'echo INT >> a' INT; echo ready; until [ -f a ]; do sleep 0.1; done; sleep 0.3";

  it("Ctrl-C reaches the child once, and we wait for it", async () => {
    const { screen, log } = await pressCtrlC("", COUNT_INTERRUPTS);
    expect([log, screen]).toEqual(["INT\n", expect.stringContaining("exit 130")]);
  });

  it("--tty hands over the terminal, and leaves Ctrl-C to the child", async () => {
    const { screen, log, receipt } = await pressCtrlC("--tty", `test -t 1 && : < /dev/tty && { ${COUNT_INTERRUPTS}; }`);
    expect([log, screen]).toEqual(["INT\n", expect.stringContaining("exit 0")]);
    expect(receipt.stdout).toBeNull();
    expect(receipt.limitations.map(({ code }) => code)).toContain("output_not_captured");
  });

  it.skipIf(lacks("bwrap", "--dev-bind", "/", "/", "true"))("--tty exits 130 for a confined child too", async () => {
    const { screen } = await pressCtrlC("--tty --confine", "echo ready; exec sleep 60");
    expect(screen).toContain("exit 130");
  });

  it("--tty exits 130 when Ctrl-C ends the child", async () => {
    expect((await pressCtrlC("--tty", "echo ready; exec sleep 60")).screen).toContain("exit 130");
  });
});
