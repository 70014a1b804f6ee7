import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { verifyReceipts } from "@counterfoil/receipts";
import { describe, expect, it } from "vitest";
import { commit, git, tempFolder, tempRepo, writeFiles } from "#support";
import { packProposal, tryProposal } from "../src/index.js";
import { replaceFiles } from "../src/replace-files.js";
import { add, codes, edit, envelopeOf, remove } from "./support.js";

async function attempt(dir, patch, { test_command = "true", ...options } = {}) {
  const envelope = JSON.stringify(
    envelopeOf({ allowlist: ["**"], test_command, constraints: { must_not_touch: [".env"] } }),
  );
  const proposal = JSON.stringify(packProposal(envelope, patch).value);
  const out = options.out ?? tempFolder();
  const { receipt } = await tryProposal({ envelope, proposal, dir, out, ...options });
  return { ...receipt, out, sent: { envelope, proposal } };
}

const read = (dir, path) => readFileSync(join(dir, path), "utf8");

describe("tryProposal", () => {
  const TAP = "echo 1..1; grep -q new a.txt && echo ok 1 - is new || echo not ok 1 - is new";

  it("leaves the user's files alone, and keeps both documents for replay", async () => {
    const dir = tempRepo({ "a.txt": "old\n" });
    const receipt = await attempt(dir, edit("a.txt"), { test_command: TAP });
    expect(receipt).toMatchObject({ status: "pass", action: "promote", promoted: false, tests: { fixed: ["is new"] } });
    expect(git(dir, "status", "--porcelain")).toBe("");
    for (const name of ["envelope", "proposal"]) {
      expect(read(receipt.out, receipt[name].kept)).toBe(receipt.sent[name]);
      expect(receipt[name].sha256).toBe(sha256Hex(receipt.sent[name]));
    }
    expect(await verifyReceipts([receipt.out], { against: dir })).toMatchObject({ status: "pass", findings: [] });
  });

  it("adds a file that the patch names on both sides, and adds to one that exists", async () => {
    const dir = tempFolder({ "a.txt": "old\n" });
    const atTop = (path) => add(path).replace("/dev/null", `a/${path}`);
    expect((await attempt(dir, atTop("a.txt") + atTop("b.txt"), { promote: true })).promoted).toBe(true);
    expect([read(dir, "a.txt"), read(dir, "b.txt")]).toEqual(["new\nold\n", "new\n"]);
  });

  it.each([
    ["adds a line after one with no newline", "old", "@@ -1,0 +2 @@\n+new\n"],
    ["ends the file in its middle", "old\nlast\n", "@@ -1 +1,2 @@\n old\n+new\n\\ No newline at end of file\n"],
  ])("rejects a patch that %s, which git would apply by joining two lines", async (_, content, hunk) => {
    const receipt = await attempt(tempFolder({ "a.txt": content }), `--- a/a.txt\n+++ b/a.txt\n${hunk}`);
    expect([receipt.action, codes(receipt)]).toEqual(["reject", ["patch_does_not_apply"]]);
  });

  it("keeps the receipt and drops the patch when tests fail", async () => {
    const dir = tempFolder({ "a.txt": "old\n" });
    const receipt = await attempt(dir, edit("a.txt", "old", "other"), { test_command: TAP, promote: true });
    expect(receipt).toMatchObject({ status: "fail", action: "keep_receipt", promoted: false });
    expect(read(dir, "a.txt")).toBe("old\n");
  });

  it.each([
    ["denied_change", edit(".env")],
    ["patch_does_not_apply", edit("a.txt", "absent")],
    ["patch_does_not_apply", edit("crlf.txt")],
    ["patch_does_not_apply", add("link-to-folder/x")],
    ["patch_paths_differ", edit("a.txt") + edit("a.txt", "new", "old")],
    ["mixed_line_endings", "--- a/crlf.txt\n+++ b/crlf.txt\n@@ -1,0 +2 @@\n+inserted\n"],
    [
      "special_file",
      "--- a/link\n+++ b/link\n@@ -1 +1 @@\n-a.txt\n\\ No newline at end of file\n+.env\n\\ No newline at end of file\n",
    ],
  ])("rejects with %s, runs nothing and keeps nothing", async (code, patch) => {
    const dir = tempFolder({ "a.txt": "old\n", ".env": "old\n", "crlf.txt": "old\r\nlast\r\n" });
    symlinkSync("a.txt", join(dir, "link"));
    symlinkSync(tempFolder(), join(dir, "link-to-folder"));
    const receipt = await attempt(dir, patch, { promote: true });
    expect(receipt).toMatchObject({ action: "reject", runs: [], proposal: { kept: null } });
    expect(codes(receipt)).toContain(code);
    expect(existsSync(join(receipt.out, "proposals"))).toBe(false);
  });
});

describe("promotion", () => {
  it("writes edits, additions, removals and modes under a subfolder, and not the index", async () => {
    const root = tempRepo({
      "app/a.txt": "old\n",
      "app/gone/b": "old\n",
      "app/c": "old\n",
      "app/run": "x\n",
      "a.txt": "old\n",
    });
    const dir = join(root, "app");
    chmodSync(join(dir, "a.txt"), 0o600);
    const mode = "diff --git a/run b/run\nold mode 100644\nnew mode 100755\n";
    const patch = edit("a.txt") + remove("gone/b") + remove("c") + add("c/d") + mode;
    const receipt = await attempt(dir, patch, { promote: true, out: join(dir, "receipts") });
    expect(receipt.promoted).toBe(true);
    expect(readdirSync(dir).sort()).toEqual(["a.txt", "c", "receipts", "run"]);
    expect([read(dir, "a.txt"), read(dir, "c/d"), read(root, "a.txt")]).toEqual(["new\n", "new\n", "old\n"]);
    expect(["a.txt", "run"].map((path) => statSync(join(dir, path)).mode & 0o777)).toEqual([0o600, 0o755]);
    expect(git(root, "diff", "--cached")).toBe("");
    expect(await verifyReceipts([receipt.out], { against: dir })).toMatchObject({ status: "pass" });
  });

  it("keeps the line endings that the checkout gave a file", async () => {
    const dir = tempRepo({ ".gitattributes": "*.txt text eol=crlf\n", "a.txt": "old\n" });
    rmSync(join(dir, "a.txt"));
    git(dir, "checkout", "a.txt");
    await attempt(dir, edit("a.txt"), { promote: true });
    expect(read(dir, "a.txt")).toBe("new\r\n");
  });

  it("is refused if the user's files moved during the trial", async () => {
    const dir = tempRepo({ "a.txt": "old\n", "b.txt": "old\n" });
    const receipt = await attempt(dir, edit("a.txt") + edit("b.txt"), {
      promote: true,
      onProgress: () => writeFiles(dir, { "b.txt": "mine\n" }),
    });
    expect([receipt.status, receipt.promoted, codes(receipt)]).toEqual([
      "fail",
      false,
      ["no_test_report", "source_moved"],
    ]);
    expect([read(dir, "a.txt"), read(dir, "b.txt")]).toEqual(["old\n", "mine\n"]);
  });

  it("never overwrites an ignored file", async () => {
    const dir = tempRepo({ ".gitignore": "local\n" });
    commit(dir, { local: "mine\n" });
    expect(codes(await attempt(dir, add("local"), { promote: true }))).toEqual(["no_test_report", "path_occupied"]);
    expect(read(dir, "local")).toBe("mine\n");
  });

  it("puts everything back when a late step fails", () => {
    const dir = tempFolder({ a: "old", "gone/b": "old", "full/c": "" });
    const [present, content] = [Buffer.from("old"), Buffer.from("new")];
    const steps = [
      { path: "a", like: "a", present, content },
      { path: "gone/b", present },
      { path: "new/d", content },
      { path: "x".repeat(300), content },
    ];
    expect(() =>
      replaceFiles(
        dir,
        steps.map((step) => ({ executable: false, ...step })),
      ),
    ).toThrow(/as they were/);
    expect(readdirSync(dir, { recursive: true }).sort()).toEqual(["a", "full", "full/c", "gone", "gone/b"]);
    expect(read(dir, "a")).toBe("old");
  });
});
