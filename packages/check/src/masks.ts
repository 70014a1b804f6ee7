import { privateMasker } from "@counterfoil/redact/internal";
import type { ChangeEvidence } from "./evidence/evidence.js";
import { secretMasker } from "./reading/quoted-secrets.js";
import type { ShownMutant } from "./rules/rule.js";

export type Masks = ReturnType<typeof masksFor>;

/** Keeps secrets, and the text of files that git will not commit, out of each kind of text in a receipt. */
export function masksFor({ text: { files }, redactor }: ChangeEvidence) {
  const privateTexts = files.flatMap(({ isPrivate, before = "", after = "" }) => (isPrivate ? [before, after] : []));
  const [secrets, output] = [secretMasker(files), privateMasker(privateTexts)];
  const message = (text: string) => redactor.text(output(secrets(text)));
  const code = (text: string) => redactor.text(output(secrets(text, true)));
  return {
    message,
    code,
    output,
    isPrivate: (path: string | undefined) => files.some((file) => file.isPrivate && file.path === path),
    mutant: ({ description, patch, ...place }: ShownMutant): ShownMutant => ({
      ...place,
      description: message(description),
      ...(patch && { patch: code(patch) }),
    }),
  };
}
