import { expect, it } from "vitest";
import { counterfoil, tempFolder } from "#support";
import { lineHashes } from "../src/formats/line-hash.js";

it("hashes an empty file as the end mark followed by zeros", () => {
  expect(lineHashes("")(1)).toBe(`${BigInt.asUintN(64, 65535n * 37n ** 99n).toString(16)}:1`);
});

it("looks past white space and line endings, and counts lines that are alike", () => {
  expect(lineHashes("a \tb\r\nc\rd")(2)).toBe(lineHashes("x\nc\nd")(2));
  const repeated = lineHashes("same\n".repeat(50));
  expect(repeated(3)).toBe(repeated(1).replace(":1", ":3"));
  expect([repeated(51), repeated(52)]).toEqual([lineHashes("")(1), undefined]);
});

it("is what SARIF gives for a file that exists", () => {
  const cwd = tempFolder();
  counterfoil(["run", "--declare", "a", "--", "sh", "-c", "echo x > b"], { cwd });
  const [result] = counterfoil(["report", "receipts", "--format", "sarif"], { cwd }).json.runs[0].results;
  expect(result.partialFingerprints.primaryLocationLineHash).toBe(lineHashes("x\n")(1));
});
