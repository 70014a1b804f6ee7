import type { Finding } from "@counterfoil/core";
import { findCredentials } from "@counterfoil/redact";
import { lineAt, type ReadingRule } from "./change.js";

const FULL_OF_DIGESTS = /(^|\/)([^/]*[.-]lock(\.\w+)?|go\.sum|npm-shrinkwrap\.json)$|\.(svg|map|ipynb|min\.js)$/;
const MADE_UP = /example|sample|dummy|fake|placeholder|changeme|redacted|0123456|1234567|abcdef[g0-9]|(.)\1{7}/i;

export const secretAdded: ReadingRule = {
  codes: {
    secret_added: {
      meaning: "The change adds what looks like a real key, token or password.",
      remedy: "Revoke it, take it out of the change and its history, and read it from the environment.",
    },
  },
  inspect: ({ files }) =>
    files.flatMap(({ path, after = "", isTest }) => {
      if (FULL_OF_DIGESTS.test(path)) return [];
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
