import { rmSync } from "node:fs";
import { join } from "node:path";
import { validateDocument } from "@counterfoil/receipts";
import { expect } from "vitest";
import { lastingFolder, tempFolder, tempRepo, writeFiles } from "#support";
import { checkChange } from "../src/index.js";

/** Checks a repository, and holds the receipt to its own format. */
export async function check(dir, options = {}) {
  const { receipt } = await checkChange({
    dir,
    base: "main",
    detect: false,
    out: tempFolder(),
    allowWrite: [lastingFolder()],
    ...options,
  });
  expect(validateDocument(JSON.stringify(receipt)).findings).toEqual([]);
  return receipt;
}

/** Checks uncommitted edits to a new repository. Null removes a file. */
export function checkEdits(base, edits, options) {
  const dir = tempRepo(base);
  for (const [path, content] of Object.entries(edits)) {
    if (content === null) rmSync(join(dir, path));
    else writeFiles(dir, { [path]: content });
  }
  return check(dir, options);
}

export const codes = ({ findings }) => findings.map(({ code }) => code);
export const listed = ({ tests }) => Object.fromEntries(Object.entries(tests).filter(([, ids]) => ids.length > 0));
