import { readFileSync } from "node:fs";
import { join } from "node:path";
import { validateAgentRun } from "@counterfoil/agent-run";
import { readProductSpec } from "@counterfoil/product-spec";
import { expect, it } from "vitest";

const read = (path) => readFileSync(join(process.env.COUNTERFOIL_INTEROP, "product-spec", path));

it.each(JSON.parse(read("expected-error-codes.json")))(
  "gives $path the codes of the more tolerant dialect",
  ({ path, openagents_default }) => {
    const { errors } = path.endsWith(".json") ? validateAgentRun(read(path)) : readProductSpec(read(path));
    expect([...new Set(errors.map(({ code }) => code))]).toEqual(openagents_default);
  },
);
