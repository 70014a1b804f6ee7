import { jsonPointer, parseJson } from "@counterfoil/core/internal";
import fc from "fast-check";
import { expect, it } from "vitest";

it("locates every value of any document, a member at its key", () => {
  const property = fc.property(fc.jsonValue(), fc.constantFrom("", 2, "\t"), (value, indent) => {
    const text = JSON.stringify(value, null, indent).replaceAll("\n", "\r\n");
    const { locate } = parseJson(text);
    const visit = (holder, trail) => {
      for (const [key, item] of Object.entries(typeof holder === "object" && holder ? holder : {})) {
        const { line, column } = locate(jsonPointer(...trail, key));
        const shown = Array.isArray(holder) ? JSON.stringify(item, null, indent).split("\n")[0] : JSON.stringify(key);
        expect(text.split("\n")[line - 1].slice(column - 1, column - 1 + shown.length)).toBe(shown);
        visit(item, [...trail, key]);
      }
    };
    visit(value, []);
  });
  fc.assert(property, { numRuns: 300 });
});

it.each([
  ['{"a": {"b": 1},\n "b": "{", "\\u0061": 2}', "duplicate_key", 2, 12],
  ['{"a": [],\n "b": nope}', "invalid_json", 2, 7],
  ['{"a": [1,\n]}', "invalid_json", 2, 1],
  ['{"a": "cut', "invalid_json", 1, 11],
  ["```json\n{}\n```", "invalid_json", 1, 1],
  ["[0, 1e999]", "number_out_of_range", 1, 5],
])("places the fault in %j", (text, code, line, column) => {
  expect(parseJson(text).findings).toMatchObject([{ code, line, column }]);
});

it("takes 100 levels, and refuses more even where they are never closed", () => {
  expect(parseJson(`${"[".repeat(100)}"[["${"]".repeat(100)}`).ok).toBe(true);
  expect(parseJson("[".repeat(101)).findings).toMatchObject([{ code: "too_deep" }]);
});
