import { rmSync } from "node:fs";
import { join } from "node:path";
import { ingestAgentRun, reconcileAgentRun, validateAgentRun } from "@counterfoil/agent-run";
import { proveCriteria } from "@counterfoil/assurance";
import { sha256Hex } from "@counterfoil/core";
import { describe, expect, it } from "vitest";
import { tempFolder } from "#support";
import { designedSpec, oracle, PRODUCT, project, SPEC, SUBJECT } from "../../assurance/test/project.js";
import { productSpec } from "../../product-spec/test/documents.js";
import { agentRun, RUN } from "./runs.js";

const content_hash = `sha256:${sha256Hex(PRODUCT)}`;

describe("ingest", () => {
  const ingest = (run, product = PRODUCT) =>
    ingestAgentRun(RUN, { root: tempFolder({ [RUN]: run, [SUBJECT]: product }) });

  it("keeps a run against prose criteria a self-report that grants nothing", () => {
    expect(ingest(agentRun({ "CW-AC-01": "passed" }), productSpec("- **CW-AC-01:** It adds."))).toMatchObject({
      proof_rung: "self_report",
      claimed_items: [{ item_id: "CW-AC-01", status: "passed" }],
      gaps: [{ code: "missing_product_spec_content_hash" }],
      authority: { can_promote_observation: false, can_verify: false, can_satisfy_independent_producer: false },
    });
  });

  it.each([
    ["path_outside_root", agentRun({}, { path: "/elsewhere/a.product-spec.md" })],
    ["invalid_pinned_product_spec", agentRun({}), "no spec"],
    ["invalid_pinned_product_spec", agentRun({}), productSpec("- AC-1: One.\n- AC-1: Two.")],
    ["product_spec_revision_mismatch", agentRun({}, { spec_revision: 2 })],
    ["product_spec_digest_mismatch", agentRun({}, { content_hash: "sha256:abc123" })],
    ["agent_run_item_not_found", agentRun({ "AC-2": "passed" })],
    ["invalid_agent_run_item", agentRun({ "CRITERION-1": "passed" })],
  ])("refuses with %s", (code, run, product) => {
    expect(ingest(run, product)).toMatchObject({ ok: false, code });
  });

  it("calls a drift in line endings that", () => {
    expect(ingest(agentRun({}, { content_hash })).spec_pin.digest_status).toBe("matched");
    expect(ingest(agentRun({}, { content_hash }), PRODUCT.replaceAll("\n", "\r\n")).message).toContain(
      "only in line endings",
    );
  });

  it("lists every fault of shape, in the format's order", () => {
    const { drift, ...run } = {
      ...JSON.parse(agentRun({ "AC-1": "done" })),
      run_id: "A B",
      started_at: "noon",
      extra: 1,
    };
    run.checked_items.push({ item_id: "AC-1", status: "passed" });
    expect(validateAgentRun(JSON.stringify(run)).errors.map(({ code, path }) => `${code} ${path}`)).toEqual([
      "missing_required_agent_run_field drift",
      "invalid_agent_run extra",
      "invalid_agent_run_id run_id",
      "invalid_datetime started_at",
      "invalid_agent_run_item checked_items.0.status",
      "duplicate_agent_run_item_id checked_items.1.item_id",
    ]);
  });
});

describe("reconcile", () => {
  async function reconciled({ root, out, write }, claims) {
    write({ [RUN]: agentRun(claims) });
    const { status, items } = await reconcileAgentRun(ingestAgentRun(RUN, { root }), out, { root });
    return [status, ...items.map(({ verdict }) => verdict)].join(" ");
  }

  it("sets a report written after the work beside a confirmation, until the tree moves on", async () => {
    const cart = project();
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("unverified unobserved");
    await cart.observe();
    expect(await reconciled(cart, { "AC-1": "passed", "SM-1": "passed" })).toBe("unverified corroborated unobserved");
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("pass corroborated");
    expect(await reconciled(cart, { "AC-1": "failed" })).toBe("fail contradicted");
    cart.write({ "cart.mjs": "" });
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("stale stale");
  });

  it("contradicts a false claim, accuses no honest one, and fails if the receipt is then removed", async () => {
    const cart = project({ "cart.mjs": "export const total = () => 0;" });
    const { path } = await cart.observe();
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("fail contradicted");
    expect(await reconciled(cart, { "AC-1": "failed" })).toBe("pass corroborated");
    expect(await reconciled(cart, { "AC-1": "not_checked" })).toBe("unverified unobserved");
    rmSync(path);
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("fail unobserved");
  });

  it("takes a proof that needed no AssuranceSpec", async () => {
    const cart = project({ "total.test.mjs": oracle('test("AC-1", () => assert.equal(total(2, 3), 5));') });
    rmSync(join(cart.root, SPEC));
    await proveCriteria({ root: cart.root, out: cart.out });
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("pass corroborated");
    cart.write({ "cart.mjs": "" });
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("stale stale");
  });

  it("needs every obligation of a criterion confirmed", async () => {
    const cart = project({
      [SPEC]: designedSpec(({ obligations }, first) => obligations.push({ ...first, id: "SECOND" })),
    });
    await cart.observe({ obligations: ["SECOND"] });
    expect(await reconciled(cart, { "AC-1": "passed" })).toBe("unverified unobserved");
  });
});
