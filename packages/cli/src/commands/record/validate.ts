import { type Validation, validateFile } from "@counterfoil/receipts/internal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { findingLines } from "./finding-lines.js";
import { TEXT_KINDS, UPPER_KINDS } from "./kinds.js";

export default defineCommand({
  operands: ["FILE..."],
  flags: {},
  example: "validate receipts/*.json counterfoil.json",
  async run({ operands }) {
    const documents: (Validation & { path: string })[] = [];
    for (const path of operands) {
      const asText = TEXT_KINDS.find((kind) => kind.claims(path));
      documents.push({ path, ...(asText ? await asText.validate(path) : validateFile(path, { kinds: UPPER_KINDS })) });
    }
    const ok = documents.every(({ valid }) => valid);
    const stdout = documents.flatMap(({ path, kind, valid, findings }) => [
      valid ? `[OK] ${path}: valid ${kind}` : `[FAIL] ${path}: invalid${kind ? ` ${kind}` : ""}`,
      ...findingLines(findings, path),
    ]);
    return { exit: ok ? EXIT.ok : EXIT.fail, json: { ok, documents }, stdout };
  },
});
