import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { lacks, lacksOverlay, tempFolder } from "#support";
import { execute, executeSandboxed, prepareSandbox, sandboxKind } from "../src/internal.js";

async function run(command, { capped = true, ...options } = {}) {
  let output = "";
  const sandbox = { folder: tempFolder(), writable: [], guarded: [], hidden: [], capped };
  const keep = (chunk) => (output += chunk);
  const ended = await executeSandboxed(prepareSandbox(options), sandbox, {
    command,
    cwd: "/",
    timeoutMs: 60_000,
    graceMs: 0,
    onStdout: keep,
    onStderr: keep,
  });
  return { ...ended, output: output.trim() };
}

async function listening(...address) {
  const server = createServer((socket) => socket.end()).listen(...address);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address();
}

describe.skipIf(lacksOverlay())("a mutant's sandbox", () => {
  it("has a loopback of its own, and none of the user's services unless they are allowed", async () => {
    const [path, { port }] = [await listening(join(tempFolder(), "db.sock")), await listening(0, "127.0.0.1")];
    const script = `const net = require("node:net");
      const reach = (...to) => new Promise((end) => net.connect(...to).on("connect", () => end(true)).on("error", () => end(false)));
      const own = net.createServer().listen(0, "127.0.0.1", async () => {
        console.log([await reach(own.address().port, "127.0.0.1"), await reach(${port}, "127.0.0.1"), await reach(${JSON.stringify(path)})].join());
        process.exit();
      });`;
    const reached = async (options) => (await run([process.execPath, "-e", script], options)).output;
    expect(await reached()).toBe("true,false,false");
    expect(await reached({ allowServices: true })).toBe("true,true,true");
    expect(await reached({ capped: false })).toBe("true,true,true");
  });

  it("starts, and adds nothing to the output, while other programs' sockets come and go", async () => {
    const folder = tempFolder();
    let [server, count] = [undefined, 0];
    const churn = setInterval(() => {
      server?.close();
      server = createServer().listen(join(folder, `${count++}.sock`));
    }, 1);
    onTestFinished(() => {
      clearInterval(churn);
      server?.close();
    });
    for (let round = 0; round < 5; round++) {
      const ended = await run(["sh", "-c", "echo alone >&2"], { allowServices: true });
      expect([ended.launchError, ended.output]).toEqual([undefined, "alone"]);
    }
  });

  it.each([
    [
      "memory",
      [
        process.execPath,
        "-e",
        "const all = []; setInterval(() => all.length < 48 && all.push(Buffer.alloc(2 ** 27, 1)), 5)",
      ],
    ],
    ["processes", ["sh", "-c", "for each in $(seq 700); do sleep 60 & done; wait"]],
  ])("ends one that takes too much of its %s", async (_, command) => {
    expect(await run(command)).toMatchObject({ overran: true, timedOut: false, escaped: false });
  });
});

const start = async (kind, command, paths) => {
  let stderr = "";
  const sandbox = { kind, folder: tempFolder(), writable: [], guarded: [], hidden: [], network: false, ...paths };
  const ended = await execute({ command, cwd: "/", sandbox, onStderr: (chunk) => (stderr += chunk) });
  return { ...ended, stderr };
};

describe.skipIf(lacksOverlay() || lacks("bwrap", "--ro-bind", "/", "/", "true")).each(["overlay", "bubblewrap"])(
  "%s",
  (kind) => {
    const failing = ["sh", "-c", "echo mine >&2; exit 1"];

    it("starts although a folder that it was to hide has gone", async () => {
      const ended = await start(kind, failing, { hidden: [join(tempFolder(), "gone")] });
      expect([ended.exitCode, ended.launchError, ended.stderr]).toEqual([1, undefined, "mine\n"]);
    });

    it("says why it could not start, and gives no exit code or output that could be the command's", async () => {
      const ended = await start(kind, failing, { writable: [join(tempFolder(), "gone")] });
      expect(ended).toMatchObject({ exitCode: null, launchError: expect.stringContaining("gone"), stderr: "" });
    });
  },
);

describe.each([await sandboxKind(), "none"])("a program that cannot be started under %s", (kind) => {
  it.each([
    ["no-such-program", "no-such-program was not found on PATH"],
    ["npm test", "npm test was not found on PATH; no shell reads the command, so for a whole line use sh -c"],
    ["/etc/passwd", "/etc/passwd may not be executed: permission denied"],
    ["/etc", "/etc may not be executed: permission denied"],
  ])("is named: %s", async (program, launchError) => {
    expect(await start(kind, [program])).toMatchObject({ exitCode: null, launchError, stderr: "" });
  });

  it("is not mistaken for one that ends with the shell's code for that", async () => {
    const ended = await start(kind, ["sh", "-c", "exit 127"]);
    expect([ended.exitCode, ended.launchError]).toEqual([127, undefined]);
  });
});
