import type { Language } from "../language.js";
import { tests } from "./tests.js";

export const go: Language = { name: "go", grammars: { ".go": "go" }, tests };
