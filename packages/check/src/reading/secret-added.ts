import type { Finding } from "@counterfoil/core";
import { findCredentials } from "@counterfoil/redact";
import { type ChangedText, isLarge, isWrittenByTool, lineAt, newLines, type ReadingRule } from "./change.js";

const MADE_UP = /example|sample|dummy|fake|placeholder|changeme|redacted|0123456|1234567|abcdef[g0-9]|(.)\1{7}/i;

/** As many lines as the body of a private key can have, since its first line may not be new. */
const CONTEXT = 100;

/** The new text, with each line that is far from a new one left empty. */
function aroundNewLines(file: ChangedText): string {
  const lines = (file.after ?? "").split("\n");
  const isKept = new Uint8Array(lines.length);
  for (const line of newLines(file)) isKept.fill(1, Math.max(0, line - CONTEXT), line + CONTEXT);
  return lines.map((line, at) => (isKept[at] ? line : "")).join("\n");
}

export const secretAdded: ReadingRule = {
  codes: {
    secret_added: {
      meaning: "The change adds what looks like a real key, token or password.",
      remedy: "Revoke it, take it out of the change and its history, and read it from the environment.",
    },
  },
  inspect: ({ files }) =>
    files.flatMap((file) => {
      const { path, isTest, isPrivate } = file;
      // A file that git will not commit is the right place for a secret.
      if (isWrittenByTool(path) || isPrivate) return [];
      const after = isLarge(file) ? aroundNewLines(file) : (file.after ?? "");
      const lines = new Map<number, Finding>();
      for (const { start, end, evidence } of findCredentials(after)) {
        const value = after.slice(start, end);
        if (evidence !== "key_block" && MADE_UP.test(value)) continue;
        if (files.some(({ before }) => before?.includes(value))) continue;
        // Tests bring keys of their own making. Only a provider's token is a warning there.
        const severity = isTest && (evidence !== "shape" || value.startsWith("eyJ")) ? "info" : "warning";
        const line = lineAt(after, start);
        const what = evidence === "key_block" ? "a private key" : "a key, token or password";
        const message = `${path} gains what looks like ${what}`;
        if (!lines.has(line)) lines.set(line, { code: "secret_added", severity, path, line, message });
      }
      return [...lines.values()];
    }),
};
