import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createMatcher, createScope, splitPatterns } from "../src/internal.js";

describe("patterns", () => {
  it.each([
    ["src", ["src", "src/a", "src/a/.b"], ["src2", "x/src"]],
    ["./src/", ["src/a"], ["srcs"]],
    [".", [".", "a/b"], []],
    ["app/*.py", ["app/a.py", "app/.py", "app/a\nb.py"], ["app/sub/a.py", "app/a.py/x", "app/a.py\n"]],
    ["**/x", ["x", "a/.b/x"], ["ax", "x/a"]],
    ["src/**", ["src", "src/a/b"], ["srcs/a"]],
    ["src/*/**", ["src/a/b"], ["src/a"]],
    ["packages/*/", ["packages/a/b/c"], ["packages/a"]],
    ["a**b", ["ab", "axb"], ["a/b"]],
    ["?.txt", ["a.txt", "😀.txt"], [".txt", "ab.txt"]],
    ["*.{js,t{s,sx}}", ["a.js", "a.ts", "a.tsx"], ["a.t"]],
    ["{src,docs/guide}", ["src/a", "docs/guide/b"], ["docs/x"]],
    ["{{name}}/*", ["{{name}}/a"], ["name/a"]],
    ["app/[id]/*.tsx", ["app/[id]/page.tsx"], ["app/i/page.tsx"]],
    ["+(a|b)@*", ["+(a|b)@x"], ["a@x"]],
    ["a\\*", ["a*", "a*/x"], ["ab"]],
    ["\\!a\\{b\\,c", ["!a{b,c"], []],
    ["a\\ ", ["a "], ["a"]],
  ])("%j", (pattern, matches, misses) => {
    expect([...matches, ...misses].filter(createMatcher([pattern]))).toEqual(matches);
  });

  it("takes an exact entry as that path alone, unless it ends in a slash", () => {
    expect(["a", "a/b", "c/d"].filter(createMatcher(["a", "c/"], { exact: true }))).toEqual(["a", "c/d"]);
  });

  it.each(["!a", "/etc/passwd", "a/../b", "{a,b", "{a,b}".repeat(11), "*a".repeat(20), "a".repeat(5000)])(
    "refuses %j",
    (pattern) => expect(() => createMatcher([pattern])).toThrow(expect.objectContaining({ code: "invalid_pattern" })),
  );

  it("does not backtrack over many **", () => {
    expect(createMatcher([`${"**/a/".repeat(60)}b`])(`${"a/".repeat(500)}c`)).toBe(false);
  });

  it("agrees with a naive matcher on names full of punctuation", () => {
    const character = fc.constantFrom(...'ab.-\n"\\$^|()[]!+@😀,');
    const name = fc.array(character, { minLength: 1, maxLength: 4 }).filter((each) => /[^.]/.test(each.join("")));
    const token = fc.oneof(character, fc.constantFrom("*", "?"));
    const naive = ([first, ...rest], text) => {
      if (first === undefined) return text.length === 0;
      if (first === "*") return naive(rest, text) || (text.length > 0 && naive([first, ...rest], text.slice(1)));
      return text.length > 0 && (first === "?" || first === text[0]) && naive(rest, text.slice(1));
    };
    fc.assert(
      fc.property(fc.array(token, { maxLength: 2 }), fc.constantFrom("*", "?"), name, (tokens, wild, text) => {
        for (const glob of [
          [wild, ...tokens],
          [...tokens, wild],
          [text[0], wild, ...text.slice(2)],
        ]) {
          const pattern = glob.map((each) => ("*?".includes(each) ? each : `\\${each}`)).join("");
          expect(createMatcher([pattern])(text.join("")), pattern).toBe(naive(glob, text));
        }
      }),
      { numRuns: 1500 },
    );
  });
});

it("splits flags on commas outside braces", () => {
  expect(splitPatterns(["a, b/{c,d} ,", "", "e\\,f"])).toEqual(["a", "b/{c,d}", "e\\,f"]);
});

describe("a scope", () => {
  it("lets deny win", () => {
    const scope = createScope({ declare: ["src"], deny: ["src/secret"] });
    expect(["src/a", "src/secret/b", "c"].map(scope.judge)).toEqual(["allowed", "denied", "undeclared"]);
  });

  it("tells no promise from an empty one", () => {
    expect(createScope({}).promised).toBe(false);
    expect(createScope({ declare: [] }).judge("a")).toBe("undeclared");
    expect(createScope({ deny: ["b"] }).judge("a")).toBe("allowed");
  });

  it("hints at ** only where that would help", () => {
    const scope = createScope({ declare: ["app/*.py", "lib/*", "{a/b*,c}"] });
    expect(scope.hint("app/sub/x.py")).toContain("app/**/*.py");
    expect(scope.hint("lib/a/b")).toContain("lib/** ");
    expect(scope.hint("app/x.js")).toBeUndefined();
  });
});

it("gives no advice that it would itself refuse", () => {
  expect(createScope({ deny: ["~", "{a,}", "x".repeat(4096)] }).hint("b")).toBeUndefined();
});
