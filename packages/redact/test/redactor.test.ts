import { createRedactor } from "@counterfoil/redact";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cases } from "./secret-cases.mjs";

const redactor = createRedactor({ env: {} });

function captured(bytes, sizes = [bytes.length || 1]) {
  const capture = redactor.capture();
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    capture.write(bytes.subarray(at, end));
    at = end;
  }
  return capture.end();
}

describe("a capture", () => {
  it("gives the same result under any chunking, short or truncated", () => {
    const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 150_000 })), {
      minLength: 1,
    });
    const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 12 }), sizes, (seed, copies, chunks) => {
      const text = cases(seed)
        .map((each) => each.text)
        .join("é😀\n")
        .repeat(copies);
      const bytes = Buffer.from(text);
      const result = captured(bytes, chunks);
      expect(result).toEqual(captured(bytes));
      expect(result).toMatchObject({ bytes: bytes.length, truncated: bytes.length > 65_536 });
      expect(result.text).not.toContain("\ufffd");
      if (!result.truncated) expect(result.text).toBe(redactor.text(text));
    });
    fc.assert(property, { numRuns: 20 });
  });

  it("leaks nothing through either cut", () => {
    const filler = (length) => "filler line\n".repeat(9000).slice(-length);
    for (const { kind, text, secrets } of cases(7).filter((each) => each.secrets.length > 0)) {
      const inside = text.indexOf(secrets[0]) + 8;
      const stream = `${filler(32_768 - inside)}${text}\n${filler(90_000)}${text}\n${filler(32_767 - text.length + inside - 4)}`;
      const result = captured(Buffer.from(stream)).text;
      for (const secret of secrets) {
        expect(result.includes(secret.slice(0, 8)) || result.includes(secret.slice(-8)), kind).toBe(false);
      }
    }
  });

  it("keeps both ends and counts what it leaves out", () => {
    const { text } = captured(Buffer.from(`start${"x".repeat(99_992)}end`));
    expect(text).toMatch(/^startx{32763}\n\[\.\.\. 34464 bytes left out \.\.\.\]\nx{32765}end$/);
  });

  it("masks the end of a value whose name lies before the scanned tail", () => {
    const { text } = captured(Buffer.from(`TOKEN=${"q8Zr2LxV0b".repeat(20_000)}\ndone`));
    expect(text).toMatch(/^TOKEN=\[REDACTED\]\n.*\n\[REDACTED\]\ndone$/);
  });

  it("turns bytes that are not UTF-8 into well-formed text", () => {
    expect(captured(Buffer.from([0x61, 0xff, 0xed, 0xa0])).text).toMatch(/^a\ufffd+$/);
    expect(captured(Buffer.alloc(0))).toEqual({ text: "", bytes: 0, truncated: false });
  });
});

it.each([
  [
    ["db", "--password", "two words", "-v"],
    ["db", "--password", "[REDACTED]", "-v"],
  ],
  [
    ["env", "API_SECRET=two words", "make"],
    ["env", "API_SECRET=[REDACTED]", "make"],
  ],
  [
    ["sh", "-c", "PGPASSWORD=letmein psql -h db"],
    ["sh", "-c", "PGPASSWORD=[REDACTED] psql -h db"],
  ],
  [
    ["curl", "-u", "ana:letmein", "x"],
    ["curl", "-u", "ana:[REDACTED]", "x"],
  ],
  [
    ["sshpass", "-p", "two words", "ssh"],
    ["sshpass", "-p", "[REDACTED]", "ssh"],
  ],
  [
    ["db", "--no-password", "shop", "--token", "--yes"],
    ["db", "--no-password", "shop", "--token", "--yes"],
  ],
])("redacts the arguments %j", (list, expected) => {
  expect(redactor.argv(list)).toEqual(expected);
});

it("masks the values of secret-named variables, encoded too, and no others", () => {
  const secret = "plain words/here";
  const env = {
    MY_TOKEN: secret,
    DATABASE_URL: "postgres://a:opensesame@db/x",
    HOME: "/home/ana",
    USE_TOKEN: "enabled",
  };
  const { text } = createRedactor({ env });
  expect(text(`${secret} ${encodeURIComponent(secret)} ${btoa(secret)} opensesame`)).toBe(
    "[REDACTED] ".repeat(4).trim(),
  );
  expect(text(btoa(`u:${secret}`))).toContain("[REDACTED]");
  expect(text("/home/ana enabled")).toBe("/home/ana enabled");
});

describe("the user's patterns", () => {
  it("are masked wherever they match", () => {
    const { text } = createRedactor({ env: {}, patterns: ["(?i)acme-\\d+", "\\w+@corp\\.example", "z*"] });
    expect(text("ACME-12 to ana@corp.example")).toBe("[REDACTED] to [REDACTED]");
  });

  it.each(["(", "(a+)+$", "id=(\\d|\\d\\d)*;"])("refuse %s", (pattern) => {
    const refusal = expect.objectContaining({ name: "UsageError", code: "invalid_pattern" });
    expect(() => createRedactor({ patterns: [pattern] })).toThrow(refusal);
  });

  it("hide all of a text that they cannot search in time", () => {
    expect(createRedactor({ env: {}, patterns: ["a*a*b"] }).text("a".repeat(60_000))).toBe("[REDACTED]");
  });
});
