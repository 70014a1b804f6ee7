import { createMatcher } from "@counterfoil/scope/internal";
import { configSchema } from "../generated/config.v1.js";
import { defineKind } from "./kind.js";

export const configKind = defineKind({
  name: "config.v1",
  schema: configSchema,
  recognises: (_, fileName) => fileName.endsWith("counterfoil.json"),
  check({ declare = [], deny = [], ignore = [] }) {
    // Throws `invalid_pattern`, which validation reports as a finding.
    createMatcher([...declare, ...deny, ...ignore]);
    return [];
  },
});
