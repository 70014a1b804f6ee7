import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { cliPath, counterfoil, describeTree, sh, tempFolder, tempRepo } from "#support";

const TAG = "echo 'Signature: 8a477f597d28d172789f06886806bc55' >";

function run(flags, script, files = {}, cwd = tempFolder(files)) {
  const result = counterfoil(["run", "--json", ...flags, "--", "sh", "-ec", script], { cwd });
  const receipt = result.json;
  const breaches = receipt.findings.filter(({ severity }) => severity === "error").map(({ path }) => path);
  return { exit: result.status, stderr: result.stderr, receipt, breaches, cwd };
}

it.each([
  ["views/**", "echo x >> views/a; echo x >> api/b", { "views/a": "", "api/b": "" }, ["api/b"]],
  ["", "touch a", {}, ["a"]],
  ["app/new/x.py", "mkdir app/new; touch app/new/x.py", { "app/a": "" }, []],
  ["a", "ln -s nowhere d; ln -s src l; mkfifo f", { "src/a": "" }, ["d", "f", "l"]],
  ["a", "echo x > .git/hooks/pre-commit", { ".git/hooks/other": "" }, [".git/hooks/pre-commit"]],
  ["a", `${TAG} src/CACHEDIR.TAG; echo x > src/b`, { "src/b": "" }, ["src/CACHEDIR.TAG", "src/b"]],
  ["a", "echo x > billing/receipts/model.py", { "billing/receipts/model.py": "" }, ["billing/receipts/model.py"]],
  [
    "a",
    `echo '{"declare":["**"]}' > counterfoil.json; touch b`,
    { "counterfoil.json": "{}" },
    ["b", "counterfoil.json"],
  ],
  ["a", "echo x > .env; chmod 700 d", { ".gitignore": ".env", "d/a": "" }, [".env", "d"]],
  ["a", "rm -r receipts; ln -s src receipts; echo x > src/a", { "src/a": "" }, ["receipts", "src/a"]],
])("--declare %j, then %s", (declare, script, files, breaches) => {
  const result = run(["--declare", declare], script, files);
  expect(result).toMatchObject({ breaches, exit: breaches.length > 0 ? 1 : 0 });
});

describe("the verdict", () => {
  it.each([
    [["--declare", "a"], "echo x > a", "[PASS] touched only what was declared (1 file(s))"],
    [[], "echo x > a", "[UNVERIFIED] 1 file(s) touched; no declared scope to check against"],
    [["--declare", "a"], "mv a other", "[FAIL] touched 1 undeclared file(s): other (renamed from a)"],
    [
      ["--declare", "b"],
      "chmod 600 a",
      "[FAIL] touched 1 undeclared file(s): a (permissions changed, content unchanged)",
    ],
    [
      ["--deny", "a"],
      "touch b; cat a > c; cat c > a",
      "[FAIL] touched 1 denied file(s): a (rewritten with the same bytes)",
    ],
    [
      ["--declare", "a"],
      `mkdir .lint; ${TAG} .lint/CACHEDIR.TAG`,
      "[PASS] touched only what was declared (0 file(s)) (+1 in tagged cache directories)",
    ],
  ])("for %j and %s", (flags, script, line) => {
    const { stderr, receipt, cwd } = run(flags, script, { a: "text" });
    expect(stderr).toMatch(/\nreceipt written to receipts\/\d{8}T\d{6}Z-[0-9a-f]{8}\.json\n$/);
    expect([stderr.split("\n")[0], `[${receipt.status.toUpperCase()}] ${receipt.detail}`]).toEqual([line, line]);
    expect(counterfoil(["verify", "receipts", "--against", "."], { cwd }).status).toBe(0);
  });

  it("hints at ** when * fell short", () => {
    expect(run(["--declare", "app/*.py"], "touch app/sub/x.py", { "app/sub/a": "" }).stderr).toContain("app/**/*.py");
  });

  it("is cut on the terminal and whole in the receipt", () => {
    const { stderr, receipt } = run(["--declare", ""], "seq 100 130 | xargs touch");
    expect(stderr).toContain("109, and 21 more");
    expect(receipt.detail).toMatch(/129, 130$/);
  });

  it("escapes odd names on the terminal and keeps them in the receipt", () => {
    const { stderr, breaches } = run(["--declare", ""], `touch "$(printf 'a\\nb\\033[2J')"`);
    expect(breaches).toEqual(["a\nb\x1b[2J"]);
    expect(stderr).toContain("a\\nb\\x1b[2J");
  });
});

it("passes a commit of what was declared", () => {
  const script = "echo x > a; git add a; git -c user.name=T -c user.email=t@example.com commit -qm x; git config a.b c";
  const { exit, receipt } = run(["--declare", "a"], script, {}, tempRepo({ a: "" }));
  expect([exit, receipt.findings.map(({ code }) => code)]).toEqual([0, ["git_config_changed"]]);
});

it("lets deny reach into caches, ignored paths and node_modules", () => {
  const script = `mkdir c node_modules; ${TAG} c/CACHEDIR.TAG; touch c/x c/y log node_modules/z`;
  const { breaches } = run(["--ignore", "log", "--deny", "c/x,log", "--deny", "node_modules"], script);
  expect(breaches).toEqual(["c/x", "log", "node_modules/z"]);
});

it("takes defaults from counterfoil.json: declare is replaced, deny and ignore are added to", () => {
  const config = { declare: ["a"], deny: ["b/no"], ignore: ["log"], out: "evidence", timeout: 60 };
  const { receipt, breaches } = run(["--declare", "b", "--deny", "c"], "touch a log", {
    "counterfoil.json": `\ufeff${JSON.stringify(config, null, 1).replaceAll("\n", "\r\n")}`,
  });
  expect(breaches).toEqual(["a"]);
  expect(receipt).toMatchObject({
    scope: { deny: ["b/no", "c"] },
    receipts_folder: "evidence",
    settings: { timeout: 60 },
  });
});

it("still watches a folder that is also the receipts folder", () => {
  const { cwd } = run(["--out", "."], "true");
  expect(run(["--out", ".", "--declare", ""], "touch a", {}, cwd).breaches).toEqual(["a"]);
});

it("fails when the watched folder itself is removed", () => {
  expect(run(["--declare", "."], 'rm -r "$PWD"').receipt.findings).toMatchObject([{ code: "folder_lost" }]);
});

it("lists what it cannot read, and does not pass a write that hides there", () => {
  const home = tempFolder({ "work/closed/a": "", "work/secret": "" });
  cpSync(dirname(dirname(cliPath)), join(home, "dist"), { recursive: true });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  sh(home, `chmod 0 work/closed; chmod 200 work/secret; ${user.uid ? "chown -R 65534 ." : ""}`);
  const script = "echo x >> secret; mkdir new; touch new/a; chmod 0 new";
  const args = [join(home, "dist/bin/counterfoil.js"), "run", "--declare", "", "--", "sh", "-c", script];
  const { stderr } = spawnSync(process.execPath, args, { cwd: join(home, "work"), encoding: "utf8", ...user });
  const receipt = JSON.parse(readFileSync(join(home, "work", /written to (.*)/.exec(stderr)[1]), "utf8"));
  expect(receipt.changes.map(({ kind, path }) => `${kind} ${path}`)).toEqual(["added new", "modified secret"]);
  expect(receipt.unseen.filter(({ reason }) => reason === "unreadable").map(({ path }) => path)).toEqual([
    "closed",
    "new",
    "secret",
  ]);
});

it("undoes work inside read-only folders, and leaves them read-only", () => {
  const home = tempFolder({ "work/locked/a": "old" });
  cpSync(dirname(dirname(cliPath)), join(home, "dist"), { recursive: true });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  sh(home, `chmod 555 work/locked; ${user.uid ? "chown -R 65534 ." : ""}`);
  const options = { cwd: join(home, "work"), encoding: "utf8", env: { PATH: process.env.PATH, HOME: home }, ...user };
  const cli = (...args) => spawnSync(process.execPath, [join(home, "dist/bin/counterfoil.js"), ...args], options);
  const first = describeTree(options.cwd);
  const script = "echo new > locked/a; mkdir -p new/deep; touch new/deep/b; chmod -R a-w new";
  const { stderr } = cli("run", "--undoable", "--declare", "", "--out", "../out", "--", "sh", "-c", script);
  expect(cli("undo", /written to (.*)/.exec(stderr)[1])).toMatchObject({ status: 0 });
  expect(describeTree(options.cwd)).toEqual(first);
});

describe("a deny pattern that guards less than it seems to", () => {
  const warnings = ({ receipt }) => receipt.findings.map(({ code, message }) => `${code}: ${message}`);

  it.each([
    ["**/migrations", "a/migrations/x", "**/migrations/**"],
    ["*.pem", "a/k.pem", "**/*.pem"],
    ["infra/*", "infra/a/b", "infra/**"],
    [".env", "web/.env", "**/.env"],
    ["secrets/", "a/secrets/k", "**/secrets/**"],
  ])("%s is said to miss %s", (pattern, path, wider) => {
    const result = run(["--deny", pattern], `echo x > ${path}`, { [path]: "" });
    expect(result.exit).toBe(0);
    expect(warnings(result)).toEqual([
      `deny_near_miss: ${path} changed, and is not denied; to deny that too, write ${wider} for ${pattern}`,
    ]);
  });

  it.each([".git", ".git/**", ".git/refs", "vendor"])("%s is said to reach what is not watched", (pattern) => {
    const result = run(["--deny", pattern], "true", { ".git/HEAD": "", "vendor/node_modules/a": "" });
    expect(warnings(result)).toEqual([expect.stringMatching(/^deny_unseen: .* --watch (\.git|node_modules)$/)]);
  });

  it("is not reported where it holds", () => {
    const deny = ["--deny", ".git/hooks,.git/config,./.env,docs/*.md,{x,}"];
    expect(warnings(run(deny, "echo x > web/.env", { ".git/HEAD": "", "web/.env": "" }))).toEqual([]);
  });

  it("is refused if it means the home folder", () => {
    const result = counterfoil(["run", "--json", "--deny", "~/.ssh", "--", "true"], { cwd: tempFolder() });
    expect(result).toMatchObject({ status: 2, json: { code: "invalid_pattern" } });
  });
});

it("warns when the command removes the earlier receipts", () => {
  const { cwd } = run(["--declare", "a"], "true");
  expect(run(["--declare", "a"], "true", {}, cwd).receipt.findings).toEqual([]);
  expect(run(["--declare", "a"], "rm -r receipts", {}, cwd).receipt.findings).toMatchObject([{ code: "ledger_cut" }]);
});

it("says when a breach is the file that its output was redirected to", () => {
  const line = '"$0" "$1" run --declare a -- echo hi > log';
  const { stderr } = spawnSync("sh", ["-c", line, process.execPath, cliPath], { cwd: tempFolder(), encoding: "utf8" });
  expect(stderr).toMatch(/undeclared file\(s\): log\nhint: the command's output was redirected/);
});

it.each([
  [["--out", ""], "--out takes a path, and was given an empty one"],
  [["--dir="], "--dir takes a path, and was given an empty one"],
  [["--declare", "a.py", "b.py"], 'unexpected argument "b.py"; quote a value with spaces or wildcards'],
])("names the slip of the shell in %j", (flags, message) => {
  const result = counterfoil(["run", "--json", ...flags, "--", "true"], { cwd: tempFolder() });
  expect(result).toMatchObject({ status: 2, json: { message } });
});

it.runIf(process.platform === "linux")("does not exit 0 when a full disk swallowed its output", () => {
  const line = '"$0" "$1" run --json -- true > /dev/full';
  const result = spawnSync("sh", ["-c", line, process.execPath, cliPath], { cwd: tempFolder(), encoding: "utf8" });
  expect(result).toMatchObject({ status: 5, stderr: expect.stringContaining("could not write the output") });
});

it("warns when a repository's history is gone", () => {
  const { receipt } = run(["--declare", "a"], "rm -r .git", { ".git/HEAD": "" });
  expect(receipt.findings).toMatchObject([{ code: "git_folder_removed", severity: "warning", path: ".git" }]);
});

it("does not start an undoable command when there is nowhere to keep the bytes", () => {
  const cwd = tempFolder({ a: "dear" });
  const env = { XDG_STATE_HOME: join(tempFolder({ file: "" }), "file") };
  expect(counterfoil(["run", "--undoable", "--", "rm", "a"], { cwd, env }).status).toBe(5);
  expect(readFileSync(join(cwd, "a"), "utf8")).toBe("dear");
});
