import { describe, expect, it } from "vitest";
import { formatPatch, parsePatch, touchedPaths } from "../src/index.js";

const header = (path) => `--- a/${path}\n+++ b/${path}\n`;
const HUNK = "@@ -1,2 +1,2 @@\n keep\n-old\n+new\n";
const CANONICAL = `diff --git a/x b/x\n${header("x")}${HUNK}`;

describe("one meaning, one canonical patch", () => {
  it.each([
    ["a plain diff", header("x") + HUNK],
    ["no prefixes", `--- x\n+++ x\n${HUNK}`],
    ["mnemonic prefixes", `diff --git i/x w/x\n--- i/x\n+++ w/x\n${HUNK}`],
    ["a backup and dates", `--- x.orig\t2026-01-01 10:00:00\n+++ x\t2026-01-01 10:00:01\n${HUNK}`],
    ["counts too large", header("x") + HUNK.replace("-1,2 +1,2", "-1,9 +1,7")],
    ["counts too small", header("x") + HUNK.replace("-1,2 +1,2", "-1 +1")],
    ["a BOM and CRLF", `\ufeff${CANONICAL.replaceAll("\n", "\r\n")}`],
    ["no final newline", CANONICAL.trimEnd()],
    ["blank lines after it", `${CANONICAL}\n\n`],
    ["a fence and remarks", `Try this:\n\`\`\`diff\n${CANONICAL}\`\`\`\n- it is small\n`],
    ["a mail's signature", `${CANONICAL}-- \n2.39.5\n`],
  ])("%s", (_, text) => {
    const { ok, files } = parsePatch(text);
    expect([ok, formatPatch(files).toString()]).toEqual([true, CANONICAL]);
  });

  it("keeps every line of an undercounted new file", () => {
    const { files, findings } = parsePatch("--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+1\n+2\n");
    expect([files[0].hunks[0].newLines, findings[0].code]).toEqual([2, "hunk_recounted"]);
  });

  it("reads a name that ends in a space", () => {
    expect(touchedPaths(parsePatch("diff --git a/x  b/x \nnew file mode 100644\n").files)).toEqual(["x "]);
  });

  it("points git at the very line that a hunk without context removes", () => {
    const { files } = parsePatch(`${header("x")}@@ -2 +1,0 @@\n-twin\n\\ No newline at end of file\n`);
    expect(formatPatch(files).toString()).toContain("@@ -2,1 +2,0 @@");
  });

  it("does not let inflated counts swallow the next file's header", () => {
    const text = `${header("x")}@@ -1,3 +1,3 @@\n keep\n-old\n+new\n${header("y")}${HUNK}`;
    expect(touchedPaths(parsePatch(text).files)).toEqual(["x", "y"]);
  });
});

describe("refusals", () => {
  it.each([
    ["not_a_diff", "I fixed it."],
    ["empty_change", header("x")],
    ["malformed_hunk", `${header("x")}@@ ... @@\n-old\n+new\n`],
    ["malformed_hunk", `${header("x")}@@ -1,3 +1,3 @@\n-a\n+b\nlost its space\n-c\n+d\n`],
    ["conflicting_headers", `diff --git a/x b/x\n${header("y")}${HUNK}`],
    ["conflicting_headers", `--- a/x\n+++ b/y\n${HUNK}`],
    ["unsupported_diff", "*** Begin Patch\n*** Update File: x\n"],
    ["unsupported_diff", "diff --cc x\n"],
    ["malformed_header", "diff --git a/x b/x\nnew file mode 040000\n"],
    ...["../x", "d/../x", ".git/config", "d/.GIT/x", "git~1/x", "d//x", "..\\x"].map((path) => [
      "unsafe_path",
      header(path) + HUNK,
    ]),
  ])("%s: %j", (code, text) => {
    const { ok, findings } = parsePatch(text);
    expect([ok, findings.map((finding) => finding.code)]).toEqual([false, expect.arrayContaining([code])]);
  });
});

describe("no change is lost or misplaced", () => {
  const [NEVER, NOW] = ["\t1970-01-01 00:00:00.000000000 +0000", "\t2026-01-01 10:00:00.000000000 +0000"];

  it("drops the folders that diff -ruN compared, from added and removed files too", () => {
    const added = `--- old/src/a${NEVER}\n+++ new/src/a${NOW}\n@@ -0,0 +1 @@\n+a\n`;
    const removed = `--- old/src/b${NOW}\n+++ new/src/b${NEVER}\n@@ -1 +0,0 @@\n-b\n`;
    expect(parsePatch(added + removed).files).toMatchObject([
      { kind: "add", path: "src/a" },
      { kind: "delete", path: "src/b" },
    ]);
  });

  it.each([
    ["a file that diff -r only mentions", "Only in new/src: y\n", "unsupported_diff"],
    ["a removal below a line that lost its mark", "def f():\n\n-    gone()\n", "malformed_hunk"],
  ])("refuses %s", (_, rest, code) => {
    expect(parsePatch(CANONICAL + rest)).toMatchObject({ ok: false, findings: [{ code }] });
  });
});
