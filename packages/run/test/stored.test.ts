// stored/ holds undo data and a baseline as the first release wrote them. Every later release must open them.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeSnapshot, diffSnapshots, takeSnapshot } from "@counterfoil/snapshot/internal";
import { expect, it } from "vitest";
import { repoRoot, sh, tempFolder } from "#support";
import { undoReceipt } from "../src/index.js";

const stored = join(repoRoot, "packages/run/test/stored");

it("undoes from stored data", () => {
  cpSync(stored, join(process.env.XDG_STATE_HOME, "counterfoil"), { recursive: true });
  const dir = tempFolder({ a: "new\n" });
  sh(dir, "chmod 644 a");
  expect(undoReceipt(join(stored, "receipt.json"), { dir }).findings).toEqual([]);
  expect(sh(dir, "cat a gone/b")).toBe("old\nkept\n");
});

it("compares a tree with a stored baseline", async () => {
  const baseline = decodeSnapshot(readFileSync(join(stored, "baseline.snapshot")));
  const dir = tempFolder({ a: "new\n", b: "" });
  sh(dir, "chmod 755 .; chmod 644 a");
  const { changes } = diffSnapshots(baseline, await takeSnapshot(dir, { previous: baseline }));
  expect(changes).toMatchObject([{ path: "b", kind: "added" }]);
});
