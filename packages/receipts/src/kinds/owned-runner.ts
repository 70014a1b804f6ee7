import { ownedRunnerConfigSchema } from "../generated/owned-runner.v1.js";
import { defineKind } from "./kind.js";

export const ownedRunnerKind = defineKind({
  name: "owned-runner.v1",
  schema: ownedRunnerConfigSchema,
  recognises: (value) => "owned_runner_format_version" in value,
});
