import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  observeAssuranceSpec,
  openAssuranceSpec,
  proposeAssuranceSpec,
  readObservations,
  serializeAssuranceSpec,
} from "@counterfoil/assurance";
import { tempFolder, writeFiles } from "#support";
import { fenced, productSpec } from "../../product-spec/test/documents.js";

export const SPEC = "cart.assurance-spec.md";
export const SUBJECT = "cart.product-spec.md";
export const PRODUCT = productSpec(fenced("A total is the sum of its prices."));

export const oracle = (body) => `import assert from "node:assert";
import { readFileSync, existsSync } from "node:fs";
import { test } from "node:test";
import { total } from "./cart.mjs";
${body}
`;

const CART = "export const total = (a, b) => a + b;\n";
export const patchTo = (line, path = "cart.mjs", before = CART) =>
  `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${before}+${line}\n`;

export const DESIGN = {
  domains: ["contract"],
  technique: "deterministic_test",
  environment_refs: ["LOCAL"],
  oracle: { statement: "Two prices add up.", evaluator_ref: "total.test.mjs" },
  falsifier: { kind: "known_bad_patch", ref: "minus.patch", expected_verdict: "REFUTED" },
  evidence: { required_kinds: ["test_receipt", "independent_review"], proof_rung: "local_fixture" },
  independence: { producer_may_verify: false },
  activation_gate: "GATE",
};

/** A spec for `product` with every obligation designed, then changed by `edit`. */
export function designedSpec(edit = () => {}, product = PRODUCT) {
  const { document } = proposeAssuranceSpec({ productSpecPath: SUBJECT, productSpecMarkdown: product });
  document.environments.profiles = ["LOCAL", "STAGING"].map((id) => ({ id, status: "proposed" }));
  document.gates = [{ id: "GATE", expression: "all confirmed" }];
  for (const obligation of document.obligations) Object.assign(obligation, structuredClone(DESIGN));
  edit(document, document.obligations[0]);
  return serializeAssuranceSpec(document);
}

/** A folder whose one criterion holds, and whose oracle catches its falsifier, unless `files` say otherwise. */
export function project(files = {}) {
  const root = tempFolder({
    [SUBJECT]: PRODUCT,
    [SPEC]: designedSpec(),
    "counterfoil.json": JSON.stringify({ evaluators: [{ match: "*.test.mjs", command: ["node", "--test"] }] }),
    "cart.mjs": CART,
    "total.test.mjs": oracle('test("adds", () => assert.equal(total(2, 3), 5));'),
    "minus.patch": patchTo("export const total = (a, b) => a - b;"),
    ...files,
  });
  const out = join(root, "receipts");
  const open = () => openAssuranceSpec(SPEC, { root });
  return {
    root,
    out,
    open,
    read: (path) => readFileSync(join(root, path), "utf8"),
    write: (more) => writeFiles(root, more),
    observe: (options) => observeAssuranceSpec(open(), { out, ...options }),
    record: (options) => readObservations(out, { root, ...options }),
  };
}
