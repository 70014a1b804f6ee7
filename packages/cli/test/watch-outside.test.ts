import { spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { cliPath, counterfoil, lacks, sh, tempFolder, writeFiles } from "#support";

const noSandbox = lacks("bwrap", "--dev-bind", "/", "/", "true");
const noTracer = lacks("strace", "-o", "/dev/null", "true");

/** A watched folder, beside a home and a temporary folder of its own. */
function place() {
  const top = tempFolder({ "work/sub/.keep": "", "home/old": "old", "temp/.keep": "", "extra/.keep": "" });
  const env = { HOME: join(top, "home"), TMPDIR: join(top, "temp") };
  const options = { cwd: join(top, "work"), env };
  const args = (flags, script) => ["run", "--json", "--declare", ".", ...flags, "--", "sh", "-c", script];
  const run = (flags, script) => counterfoil(args(flags, script), options);
  const start = (flags, script) =>
    spawn(process.execPath, [cliPath, ...args(flags, script)], { ...options, env: { ...process.env, ...env } });
  return { top, options, run, start };
}

async function outcome(child) {
  let stdout = "";
  child.stdout.on("data", (chunk) => (stdout += chunk));
  return { status: (await once(child, "close"))[0], json: JSON.parse(stdout) };
}

async function localServer() {
  const server = createServer((socket) => socket.on("error", () => {}).end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address();
  return { port, client: `'${process.execPath}' -e 'require("net").connect(${port}, "127.0.0.1")' 2>/dev/null` };
}

const codes = (list) => list.map(({ code }) => code);
const writes = ({ outside }, wanted) =>
  outside.writes.filter(({ outcome }) => outcome === wanted).map(({ path }) => path);

describe.skipIf(noSandbox)("--confine", () => {
  it("passes a file on stdin through, and keeps it from being written", () => {
    const { top, options } = place();
    const run = `'${process.execPath}' '${cliPath}' run --confine -- sh -c 'cat > got; echo new > /dev/stdin'`;
    sh(options.cwd, `${run} < ../home/old 2> /dev/null`);
    expect(["home/old", "work/got"].map((path) => readFileSync(join(top, path), "utf8"))).toEqual(["old", "old"]);
  });

  it("lets only the folder, a private temporary one and --allow-write be written", () => {
    const { top, run } = place();
    const name = `/tmp/counterfoil-${Math.random()}`;
    const script = `touch ~/new; echo x >> ~/old; touch in ../extra/yes ${name} && mktemp > /dev/null && cat ~/old`;
    const { status, json } = run(["--confine", "--allow-write", "../extra"], script);
    expect([status, json.stdout.text, json.changes[0].path]).toEqual([0, "old", "in"]);
    expect(["home/new", "extra/yes"].map((path) => existsSync(join(top, path)))).toEqual([false, true]);
    expect([existsSync(name), readdirSync(join(top, "temp"))]).toEqual([false, [".keep"]]);
    expect(codes(json.limitations)).toEqual(expect.arrayContaining(["confinement_partial", "network_open"]));
    expect(codes(json.limitations)).not.toContain("outside_dir_unobserved");
  });

  it("keeps the receipts, our cache and the key out of reach, even inside the folder", () => {
    const { options, run } = place();
    writeFiles(options.cwd, {
      "key.pem": generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }),
    });
    const flags = [
      "--confine",
      "--out",
      "sub/receipts",
      "--sign",
      "key.pem",
      "--allow-write",
      process.env.XDG_CACHE_HOME,
    ];
    run(flags.slice(0, 3), "true");
    const tries = [
      "touch sub/receipts/x",
      "mv sub moved",
      "grep -q KEY key.pem",
      "rm key.pem",
      'touch "$XDG_CACHE_HOME/counterfoil/x"',
      "umount sub/receipts",
    ];
    const { json } = run(flags, tries.map((each) => `${each} 2>/dev/null && echo '${each}'`).join("; "));
    expect([json.stdout.text, json.changes]).toEqual(["", []]);
    expect(counterfoil(["verify", "sub/receipts"], options).status).toBe(0);
  });

  it("ends a process that has shed every mark", () => {
    const { top, run } = place();
    const { json } = run(["--confine"], "(env -i setsid sh -c 'sleep 0.6; touch late' >/dev/null 2>&1 &)");
    sh(top, "sleep 1");
    expect([json.exit_code, existsSync(join(top, "work/late"))]).toEqual([0, false]);
  });

  it("cuts the network only when asked", async () => {
    const { client } = await localServer();
    expect((await outcome(place().start(["--confine"], client))).status).toBe(0);
    const cut = await outcome(place().start(["--no-network"], client));
    expect([cut.status, codes(cut.json.limitations).includes("network_open")]).toEqual([4, false]);
  });

  it.runIf(process.getuid() === 0)("works for an ordinary user too", () => {
    const { top, options } = place();
    cpSync(dirname(dirname(cliPath)), join(top, "dist"), { recursive: true });
    sh(top, "chown -R 65534 .");
    const args = [
      join(top, "dist/bin/counterfoil.js"),
      "run",
      "--confine",
      "--",
      "sh",
      "-c",
      "touch in; ! touch ~/out",
    ];
    const env = { ...options.env, PATH: "/usr/bin:/bin" };
    const { status, stderr } = spawnSync(process.execPath, args, {
      cwd: options.cwd,
      env,
      uid: 65534,
      gid: 65534,
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([0, expect.stringContaining("1 file(s) touched")]);
  });
});

describe.skipIf(noTracer)("--trace", () => {
  it("fails each way of changing a path outside, through relative paths, links and child processes", () => {
    const { options, run } = place();
    const script = `cd sub; echo x > ../../home/a; ln -s ../../home link; (cd link; mkdir d; cd ..; true); touch link/../home/b
      ln -s nowhere ~/c; mv ~/old ~/moved; '${process.execPath}' -e 'process.chdir("link/d"); fs.promises.mkdir("e")'`;
    const { status, json } = run(["--trace"], script);
    expect(writes(json, "breach")).toEqual(["~/a", "~/d", "~/b", "~/c", "~/old", "~/moved", "~/d/e"]);
    expect([status, json.findings[0]]).toEqual([1, expect.objectContaining({ code: "outside_write", path: "~/a" })]);
    expect(json.outside.programs).toContainEqual({ path: expect.stringMatching(/\/mkdir$/) });
    expect(counterfoil(["verify", "receipts"], options).status).toBe(0);
    expect(counterfoil(["report", "receipts", "--format", "html"], options).stdout).toMatch(
      /Outside the folder.*~\/d\/e/s,
    );
  });

  it("passes ordinary work", () => {
    const script =
      "mktemp >/dev/null; echo >/dev/stderr; touch in ../extra/x; mkdir -p ~; cat ~/old; exec 3>> ~/old; ! touch ~/no/x";
    const { status, json } = place().run(["--trace", "--allow-write", "../extra"], script);
    expect([status, json.outside.writes.map(({ outcome }) => outcome)]).toEqual([0, ["allowed", "temporary"]]);
  });

  it("records the addresses contacted", async () => {
    const { port, client } = await localServer();
    const { json } = await outcome(place().start(["--trace"], client));
    expect(json.outside.connections).toContainEqual({ address: `127.0.0.1:${port}`, blocked: false });
  });

  it("does not wait for a stray child", () => {
    const { json } = place().run(["--trace"], "sleep 100 & exit 3");
    expect([json.exit_code, json.findings[1].message]).toEqual([3, expect.stringMatching(/^1 process/)]);
  });

  it("fails when the command ends the tracer", () => {
    expect(codes(place().run(["--trace"], "kill -KILL $PPID; sleep 1").json.findings)).toContain("trace_lost");
  });

  it.skipIf(noSandbox)("with --confine lists what was blocked, and nothing of the sandbox's own", async () => {
    const { port, client } = await localServer();
    const { json } = await outcome(place().start(["--trace", "--no-network"], `touch ~/a receipts/b in; ${client}`));
    expect(json.outside.writes.map(({ path, outcome }) => `${outcome} ${path.replace(/^\/.*work/, "")}`)).toEqual([
      "blocked ~/a",
      "blocked /receipts/b",
    ]);
    expect(json.outside.connections).toContainEqual({ address: `127.0.0.1:${port}`, blocked: true });
    expect([json.status, json.outside.programs.length]).toEqual(["pass", 3]);
  });
});

describe.skipIf(noSandbox || noTracer).each([[["--confine"]], [["--trace"]], [["--confine", "--trace"]]])(
  "%j",
  (flags) => {
    it("passes a signal on once, and waits for the clean-up", async () => {
      const { options, start } = place();
      const child = start(
        flags,
        "trap 'sleep 0.2; echo TERM >> log; exit 9' TERM; echo ready; while :; do sleep 0.05; done",
      );
      const ended = outcome(child);
      await once(child.stderr, "data");
      child.kill("SIGTERM");
      expect(await ended).toMatchObject({ status: 143, json: { exit_code: 9 } });
      expect(readFileSync(join(options.cwd, "log"), "utf8")).toBe("TERM\n");
    });

    it("tells a program that cannot start from one that fails", () => {
      const { json } = counterfoil(["run", "--json", ...flags, "--", "no-such-program"], place().options);
      expect(codes(json.findings)).toEqual(["launch_failed"]);
    });
  },
);

it.each([
  ["--confine", "bwrap", "bubblewrap"],
  ["--trace", "strace", "strace"],
])("%s never runs the command without a working %s", (flag, program, debianPackage) => {
  const [cwd, PATH] = [tempFolder(), tempFolder()];
  const attempt = () =>
    counterfoil(["run", "--json", flag, "--", "/bin/sh", "-c", "> started"], { cwd, env: { PATH } });
  expect(attempt()).toMatchObject({
    status: 5,
    json: { code: "program_not_found", message: expect.stringContaining(`install ${debianPackage}`) },
  });
  sh(PATH, `ln -s /bin/false ${program}`);
  expect(attempt()).toMatchObject({ status: 5, json: { code: "not_permitted" } });
  expect(existsSync(join(cwd, "started"))).toBe(false);
});
