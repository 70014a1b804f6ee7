// stored/open-work holds a begin, and a turn that was sent back once, as the first release wrote them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { decodeSnapshot, encodeSnapshot } from "@counterfoil/snapshot/internal";
import { expect, it } from "vitest";
import { repoRoot, sh, tempFolder } from "#support";
import { endTurn, endWork, refusedEdits } from "../src/internal.js";

const stored = (name) => readFileSync(join(repoRoot, "packages/run/test/stored/open-work", name));

/** Records and baselines name their folder, so only that is rewritten. */
function reopen(slot) {
  const root = tempFolder({ "src/a": "a", b: "b", "counterfoil.json": '{"declare":["src"]}\n' });
  sh(root, "chmod -R u=rwX,go=rX .");
  const state = join(process.env.XDG_STATE_HOME, "counterfoil/work", sha256Hex(root));
  const record = stored(`${slot}.json`).toString().replaceAll("/tmp/project", root);
  const { baseline } = JSON.parse(record);
  mkdirSync(state, { recursive: true });
  writeFileSync(join(state, `${slot}.json`), record);
  writeFileSync(join(state, baseline), Buffer.concat(encodeSnapshot({ ...decodeSnapshot(stored(baseline)), root })));
  return root;
}

it("ends a stored begin", async () => {
  const dir = reopen("begin");
  sh(dir, "echo x > b; echo x > src/a");
  expect((await endWork({ dir })).receipt).toMatchObject({
    task: "stored work",
    changes: [{ path: "b" }, { path: "src/a" }],
    // The record remembers a ledger, which the sample lacks.
    findings: [{ code: "undeclared_change", path: "src/a" }, { code: "ledger_cut" }],
  });
});

it("goes on with a stored turn: its scope, what it may put back, and the send-backs that it has left", async () => {
  const turn = { root: reopen("turn"), agent: "claude", session: "s" };
  const { refusals } = await refusedEdits(turn, [join(turn.root, "b"), join(turn.root, "c")]);
  expect(refusals).toEqual([{ path: "c", judgement: "undeclared" }]);
  sh(turn.root, "echo x > b");
  const ends = [await endTurn(turn, "stopped"), await endTurn(turn, "stopped"), await endTurn(turn, "stopped")];
  expect(ends.map(({ sendBack }) => sendBack)).toEqual([true, true, false]);
  expect(ends[2].receipt).toMatchObject({ task: "fix it", changes: [{ path: "b" }] });
});
