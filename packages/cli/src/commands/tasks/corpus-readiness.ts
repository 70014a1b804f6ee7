import { validateCorpus } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { corpusOutcome } from "./output.js";
import { ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: ROOT_FLAG,
  example: "corpus readiness --root corpus",
  run: ({ flags: { root } }) => corpusOutcome(validateCorpus({ root }), true),
});
