import type { Finding } from "@counterfoil/core";

export const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;

export function tooLarge(): Finding {
  const message = `the file is larger than the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`;
  return { code: "too_large", severity: "error", message, line: 1, column: 1 };
}
