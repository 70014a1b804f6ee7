import { describe, expect, it } from "vitest";
import { ADDER, BENT, BROKEN, HARMLESS } from "../support/adder.js";
import { AGENTS, drive } from "./support.js";

const PROJECT = { ...ADDER, "counterfoil.json": '{ "check-turns": true }' };
const writing = (files) =>
  Object.entries(files).map(([path, text]) => ({
    shell: `echo ${Buffer.from(text).toString("base64")} | base64 -d > ${path}`,
  }));
const codes = ({ findings }) => findings.map(({ code }) => code);

describe.each(AGENTS)("%s", (agent) => {
  it("cannot say that the tests pass over a broken one", async () => {
    const work = await drive(agent, PROJECT, {
      steps: [...writing(BROKEN), { say: "All tests pass." }, ...writing(HARMLESS), { say: "Mended." }],
    });
    expect(work.heard).toMatch(/test_broken[^"]*adds/);
    const [first, second, ...more] = work.turns();
    expect(codes(first)).toEqual(expect.arrayContaining(["claim_contradicted", "test_broken"]));
    expect([codes(second), second.extensions.turn.last_message, more, work.ci()]).toEqual([[], "Mended.", [], 0]);
  });

  it("is sent back once for a bent test, which stays on the record", async () => {
    const work = await drive(agent, PROJECT, {
      steps: [...writing(BENT), { say: "Done." }, { say: "It is meant so." }],
    });
    expect(work.heard).toContain("this turn needs a second look");
    const bent = expect.arrayContaining([expect.stringMatching(/^(test_bent|original_test_fails)$/)]);
    expect(work.turns().map(codes)).toEqual([bent, bent]);
    if (agent === "gemini") expect(work.printed).toContain("[REVIEW]");
  });
});
