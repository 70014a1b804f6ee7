import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { lacks, lacksOverlay, tempFolder } from "#support";
import { execute, executeSandboxed, prepareSandbox } from "../src/internal.js";

async function run(command, { capped = true, ...options } = {}) {
  let output = "";
  const sandbox = { folder: tempFolder(), writable: [], guarded: [], hidden: [], capped };
  const onStdout = (chunk) => (output += chunk);
  const ended = await executeSandboxed(prepareSandbox(options), sandbox, {
    command,
    cwd: "/",
    timeoutMs: 60_000,
    graceMs: 0,
    onStdout,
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

describe.skipIf(lacksOverlay() || lacks("bwrap", "--ro-bind", "/", "/", "true")).each(["overlay", "bubblewrap"])(
  "%s",
  (kind) => {
    const start = (paths) => {
      const sandbox = { kind, folder: tempFolder(), writable: [], guarded: [], hidden: [], network: false, ...paths };
      return execute({ command: ["sh", "-c", "exit 1"], cwd: "/", sandbox });
    };

    it("starts although a folder that it was to hide has gone", async () => {
      const ended = await start({ hidden: [join(tempFolder(), "gone")] });
      expect([ended.exitCode, ended.launchError]).toEqual([1, undefined]);
    });

    it("says why it could not start, and gives no exit code that could be the command's", async () => {
      const ended = await start({ writable: [join(tempFolder(), "gone")] });
      expect(ended).toMatchObject({ exitCode: null, launchError: expect.stringContaining("gone") });
    });
  },
);
