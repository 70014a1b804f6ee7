import { validateCorpus } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { corpusOutcome } from "./output.js";
import { ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: { ...ROOT_FLAG, strict: { help: "Also require what corpus readiness checks" } },
  example: "corpus validate --root corpus",
  run: ({ flags: { root, strict = false } }) => corpusOutcome(validateCorpus({ root }), strict),
});
