import type { Language } from "../language.js";
import { tests } from "./tests.js";

export const python: Language = { name: "python", grammars: { ".py": "python" }, tests };
