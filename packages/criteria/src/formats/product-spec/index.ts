import { readProductSpec } from "@counterfoil/product-spec";
import { oneLine } from "../../markdown.js";
import type { Format } from "../../model.js";

export const productSpec: Format = {
  name: "product-spec",
  home: /\.product-spec\.md$/,
  aside: /\.assurance-spec\.md$/,
  read({ text, isAtHome }) {
    if (!isAtHome && !/^spec_format_version:/m.test(text)) return [];
    return readProductSpec(text).spec.criteria.map(({ id, text, line }) => ({ id, text: oneLine(text), line }));
  },
};
