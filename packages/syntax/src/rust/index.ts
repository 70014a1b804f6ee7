import type { Language } from "../language.js";
import { graft } from "./graft.js";
import { tests } from "./tests.js";

export const rust: Language = { name: "rust", grammars: { ".rs": "rust" }, tests, graft };
