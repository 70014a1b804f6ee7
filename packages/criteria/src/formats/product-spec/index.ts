import { oneLine } from "@counterfoil/core/internal";
import { readProductSpec } from "@counterfoil/product-spec";
import type { Format } from "../../model.js";

const UNREAD = /^(criterion_not_read|fenced_criterion_unused|missing_acceptance_criterion_id)$/;

export const productSpec: Format = {
  name: "product-spec",
  home: /\.product-spec\.md$/,
  aside: /\.assurance-spec\.md$/,
  read({ text, isAtHome }) {
    if (!isAtHome && !/^spec_format_version:/m.test(text)) return [];
    return readProductSpec(text).spec.criteria.map(({ id, text, line }) => ({ id, text: oneLine(text), line }));
  },
  skipped({ text }) {
    const { warnings, executionErrors } = readProductSpec(text);
    const lines = text.split("\n");
    return [...warnings, ...executionErrors]
      .filter(({ code }) => UNREAD.test(code))
      .map(({ line = 1 }) => ({ line, text: oneLine(lines[line - 1] ?? "") }));
  },
};
