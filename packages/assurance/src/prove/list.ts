import { hasErrors } from "@counterfoil/core";
import { readConfig } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { withSource } from "@counterfoil/trial";
import { openProject } from "../project.js";
import { type CriteriaOptions, linkFindings, listed, type Proof } from "./model.js";
import { survey } from "./specs.js";

/** The criteria, each with the tests whose source cites it. Runs no test, and writes nothing in the project. */
export async function listCriteria(options: CriteriaOptions = {}): Promise<Proof> {
  const { root = ".", signal } = options;
  const config = readConfig(root);
  const redactor = createRedactor({ patterns: config.redact });
  const found = await withSource({ dir: root, signal }, async (source) =>
    survey(root, await openProject(source, await source.workingTree(), options.tests ?? config.tests), options.files),
  );
  const criteria = found.specs.flatMap((spec) =>
    spec.criteria.map((each) => listed(spec, each, found.links, redactor)),
  );
  const findings = linkFindings(found, criteria, redactor, options.requireAll);
  const cited = criteria.filter(({ tests }) => tests.length > 0).length;
  const detail = `of ${criteria.length} criteria, tests cite ${cited}; nothing was run`;
  return { ok: !hasErrors(findings), detail, criteria, findings, receipt: null };
}
