import fc from "fast-check";
import { expect, it } from "vitest";
import { editJson } from "../src/json-edit.js";

it("lays out a file that it writes from nothing as JSON.stringify would", () => {
  const word = fc.stringMatching(/^[a-z]{1,5}$/);
  const value = fc.oneof(fc.boolean(), fc.array(word, { minLength: 1 }), fc.record({ inner: word }));
  fc.assert(
    fc.property(fc.dictionary(word, value), (values) => {
      const text = Object.entries(values).reduce((sofar, [key, each]) => editJson(sofar, [key], each), "{}\n");
      expect(text).toBe(`${JSON.stringify(values, null, 2)}\n`);
    }),
  );
});
