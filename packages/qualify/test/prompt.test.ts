import { parsePatch } from "@counterfoil/patch";
import { expect, it } from "vitest";
import { git, tempRepo } from "#support";
import { Git } from "../../exec/src/index.js";
import { promptFindings } from "../src/prompt.js";
import { wordsOf } from "../src/repository/provenance.js";

const SWAP = ["-  if (count > limit) stop();", "+  if (count >= limit) stop();"];
const RENAME = ["-TIMEOUT = 30", "+TIMEOUT = 60"];
const ENTRY = ["     'SELECT': Keyword,", "+    'RETURNING': Keyword,"];
const REMOVAL = ["-  items.reverse();"];

function codesFor(prompt, lines) {
  const count = (marks) => lines.filter((line) => marks.includes(line[0])).length;
  const patch = `--- a/a.js\n+++ b/a.js\n@@ -1,${count(" -")} +${count(" +") && 1},${count(" +")} @@\n${lines.join("\n")}\n`;
  const task = {
    format: "repository",
    prompt: Buffer.from(prompt),
    fix: parsePatch(patch).files,
    manifest: { fix_commit: "abc1234def" },
  };
  return promptFindings(task).map(({ code }) => code.replace("prompt_", ""));
}

it.each([
  ["Use >= instead of > when counting", SWAP, ["dictates_fix"]],
  ["Change the timeout from 30 to 60 seconds", RENAME, ["dictates_fix"]],
  ["Add the RETURNING keyword", ENTRY, ["dictates_fix"]],
  ["Remove the call of items.reverse", REMOVAL, ["dictates_fix"]],
  ["Write `if (count >= limit) stop();`", SWAP, ["quotes_fix"]],
  ["One item too many is accepted, since abc1234 is missing", SWAP, ["names_fix"]],
  ["One item too many: https://example.com/o/r/pull/12", SWAP, ["names_fix"]],
  ["fix(core): address review comments\r\n", SWAP, ["asks_nothing"]],
  ["\ufeffFixes #123, PROJ-9", SWAP, ["asks_nothing"]],
  ["One item too many is accepted. Use the limit as a hard bound.", SWAP, []],
  ["Slow servers time out after 30 seconds", RENAME, []],
  ["A query that ends in RETURNING is split in two", ENTRY, []],
  ["Add the length only if not chunked", ["-  if (body) size();", "+  if (body) chunked(size);"], []],
  ["The items come out in reverse", REMOVAL, []],
  ["上限を超えた項目が受け入れられる", SWAP, []],
])("%j", (prompt, lines, codes) => expect(codesFor(prompt, lines)).toEqual(codes));

it("keeps a forge's references to the fix out of a mined prompt", async () => {
  const dir = tempRepo({ a: "" });
  const message =
    "Stop at the limit (#41)\n\nOne more got in (see #7).\n\n(cherry picked from commit 0123abcd)\nPR-URL: https://example.com/pull/41";
  git(dir, "commit", "--allow-empty", "-qm", message);
  expect((await wordsOf(new Git(dir), "HEAD")).prompt.toString()).toBe(
    "Stop at the limit\n\nOne more got in (see #7).\n",
  );
});
