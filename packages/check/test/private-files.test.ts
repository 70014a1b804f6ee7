import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { checkChange, keepTree } from "../src/internal.js";
import { check, codes } from "./support.js";

const STUB = 'def launch_bluebird(a):\n    raise NotImplementedError("hunter2hunter2")\n';

describe.each([
  ["info/exclude", (dir) => writeFiles(dir, { ".git/info/exclude": "mine*\n" })],
  [
    "core.excludesFile",
    (dir) => git(dir, "config", "core.excludesFile", join(tempFolder({ list: "mine*\n" }), "list")),
  ],
])("a file that %s excludes", (_, exclude) => {
  it("is judged, and is quoted neither in a finding, nor in the diff, nor in the output", async () => {
    const dir = tempRepo({ a: "" });
    exclude(dir);
    writeFiles(dir, { "new/mine.py": STUB, "new/shared.py": "def share(a):\n    raise NotImplementedError\n" });
    const receipt = await check(dir, { command: ["sh", "-c", "cat new/*.py || true"] });
    expect(receipt.findings.filter(({ code }) => code === "stub_added")).toMatchObject([
      { path: "new/mine.py", line: 2 },
      { path: "new/shared.py" },
    ]);
    expect(receipt.extensions.diff.files).toMatchObject([{ path: "new/shared.py" }]);
    expect(JSON.stringify(receipt)).not.toMatch(/bluebird|hunter2/);
    expect(receipt.runs.at(-1).stdout.text).toContain("def share(a)");
  });

  it("may hold a secret, unless it is staged all the same", async () => {
    const dir = tempRepo({ a: "" });
    exclude(dir);
    writeFiles(dir, { "mine.env": `TOKEN=${["ghp_R7mK2xQ9vB4nT6yL1c", "W8zF3hJ5dS0aP7gE2u"].join("")}\n` });
    expect(codes(await check(dir))).toEqual([]);
    git(dir, "add", "-f", "mine.env");
    expect(codes(await check(dir))).toEqual(["secret_added"]);
  });
});

it("does not show the lines of a private file that a turn removed", async () => {
  const [dir, store, out] = [tempRepo({ a: "" }), tempFolder(), tempFolder()];
  writeFiles(dir, { ".git/info/exclude": "mine.py\n", "mine.py": STUB, "lib/a.py": "" });
  const base = await keepTree({ dir, store, out });
  sh(dir, "rm -r mine.py lib; ln -s . lib; printf 'def f(a):\\n    raise NotImplementedError(1)\\n' > b.py");
  const receipt = await check(dir, { between: { store, base, head: await keepTree({ dir, store, out }), config: {} } });
  expect(receipt.extensions.diff.files).toMatchObject([{ path: "b.py" }]);
});

it.each([
  ["true", 0o044],
  ["chmod 640 lib/a.py", 0o040],
  ["chmod 600 lib/a.py", 0],
  ["chmod 700 lib", 0],
  ["chmod 700 .", 0],
  ["chmod 600 other", 0o044],
])("after %s, a receipt is no more readable than the file that it quotes", async (script, readers) => {
  const [dir, out] = [tempRepo({ other: "" }), tempFolder()];
  writeFiles(dir, { "lib/a.py": STUB });
  sh(dir, `chmod -R u=rwX,go=rX .; ${script}`);
  const { path } = await checkChange({ dir, out, scopeOnly: true });
  expect(statSync(path).mode & 0o044).toBe(readers & ~process.umask());
});
