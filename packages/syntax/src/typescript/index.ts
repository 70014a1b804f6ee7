import { javascript } from "../javascript/index.js";
import type { Language } from "../language.js";

/** Its grammars extend JavaScript's, and name the same things alike. */
export const typescript: Language = {
  ...javascript,
  name: "typescript",
  grammars: { ".ts": ["typescript"], ".mts": ["typescript"], ".cts": ["typescript"], ".tsx": ["tsx"] },
};
