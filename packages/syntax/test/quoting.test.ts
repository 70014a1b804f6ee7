import { expect, test } from "vitest";
import { becomes, quoted, quotedPair } from "../src/quoting.js";

test("a long quote ends between words, and a pair shows where it differs", () => {
  expect(quoted("price(parcel,\n  isExpress)", 20)).toBe("`price(parcel, …`");
  const call = (last) => `send(${"one, ".repeat(20)}${last})`;
  expect(becomes(call("true"), call("false"))).toBe("`…, one, one, true)` becomes `…, one, one, false)`");
});

test("a word is quoted whole or not at all, wherever it stands", () => {
  for (const length of [24, 70, 150, 400]) {
    const word = (last) => `Z${"k3/Q+".repeat(length / 5)}${last}`;
    for (let lead = 0; lead < 120; lead++) {
      const line = (last, tail) => `${"(".repeat(lead)}"${word(last)}", ${tail})`;
      const quotes = [
        quoted(line("A", 1)),
        ...quotedPair(line("A", 1), line("B", 1)),
        ...quotedPair(line("A", 1), line("A", 2)),
      ];
      for (const quote of quotes) expect(quote.replace(word("A"), "").replace(word("B"), "")).not.toMatch(/[Zk3QAB]/);
    }
  }
});
