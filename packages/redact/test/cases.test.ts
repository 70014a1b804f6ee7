import { createRedactor } from "@counterfoil/redact";
import { expect, it } from "vitest";
import { cases } from "./secret-cases.mjs";

const redactor = createRedactor({ env: {} });

it("masks every secret and keeps everything else, whatever the seed", () => {
  const faults = [];
  for (let seed = 0; seed < Number(process.env.COUNTERFOIL_REDACT_SEEDS ?? 100); seed++) {
    for (const { kind, text, secrets, keep } of cases(seed)) {
      const result = redactor.text(text);
      const isWrong = secrets.some((secret) => result.includes(secret)) || keep.some((part) => !result.includes(part));
      if (isWrong) faults.push(`${seed} ${kind}: ${JSON.stringify(result)}`);
    }
  }
  expect(faults).toEqual([]);
});
