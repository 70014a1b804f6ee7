import { tempFolder } from "#support";

export const specKit = (...texts) =>
  `# Shop\n\n### Functional Requirements\n\n${texts.map((text, at) => `- **FR-${String(at + 1).padStart(3, "0")}**: ${text}\n`).join("")}`;

export const nodeTests = (body, from = "../shop.mjs") => `import assert from "node:assert";
import { test } from "node:test";
import * as shop from "${from}";
${body}
`;

export const SHOP_SPEC = "specs/001-shop/spec.md";

/** A project with one criterion, the given product, and the given tests. */
export const shopOf = (code, tests, files = {}) =>
  tempFolder({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "counterfoil.json": JSON.stringify({ test: ["node", "--test"] }),
    [SHOP_SPEC]: specKit("A total is a sum."),
    "shop.mjs": code,
    "test/shop.test.mjs": nodeTests(tests),
    ...files,
  });

export const verdicts = ({ criteria }) =>
  Object.fromEntries(
    criteria.map(({ id, observation, cause }) => [id, cause ? `${observation} ${cause}` : observation]),
  );
