import type { Language } from "../language.js";
import { tests } from "./tests.js";

export const javascript: Language = {
  name: "javascript",
  grammars: { ".js": "javascript", ".jsx": "javascript", ".mjs": "javascript", ".cjs": "javascript" },
  tests,
};
