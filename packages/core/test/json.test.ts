import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalJson, parseJson } from "../src/index.js";

const faultOf = (input) => parseJson(input).findings[0];

describe("parseJson", () => {
  it("gives back any JSON value, however it is laid out or saved", () => {
    fc.assert(
      fc.property(fc.jsonValue(), fc.constantFrom("\n", "\r\n"), (value, newline) => {
        const text = JSON.stringify(value, null, 1).replaceAll("\n", ` ${newline}`);
        for (const bytes of [
          Buffer.from(text),
          Buffer.from(`\ufeff${text}`),
          Buffer.from(`\ufeff${text}`, "utf16le"),
        ]) {
          expect(parseJson(bytes).value).toEqual(JSON.parse(text));
        }
      }),
    );
  });

  it("places a duplicate key, whatever colons the strings hold", () => {
    expect(faultOf('{"a": ":\\":",\n "\\u0061": 2}')).toMatchObject({ code: "duplicate_key", line: 2, column: 2 });
  });

  it.each([
    ['{"a": [1,', /truncated/],
    ["", /empty/],
    ['{"a": 1,\n}', /comma/],
    ["```json\n{}\n```", /Markdown/],
    ["{\n// why\n}", /comments/],
    ["{“a”: 1}", /straight/],
  ])("names the cause in %j", (text, cause) => {
    expect(faultOf(text)).toMatchObject({ code: "invalid_json", message: expect.stringMatching(cause) });
  });

  it("refuses deep nesting and numbers past a double", () => {
    expect(faultOf("[".repeat(5000) + "]".repeat(5000)).code).toBe("too_deep");
    expect(faultOf('{"n": 1e999}')).toMatchObject({ code: "number_out_of_range", pointer: "/n" });
  });
});

it("writes canonical JSON whatever the order of keys", () => {
  expect(canonicalJson({ b: 1e21, a: ["é", 0.000001] })).toBe('{"a":["é",0.000001],"b":1e+21}');
});
