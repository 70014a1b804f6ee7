// A project whose tests each run code of their own, and changes that a person may have to approve.
export const PRICES = `exports.net = (price) => price - 1;
exports.legacy = function legacy(price) {
  if (price > 9) return price * 2;
  return price;
};
exports.label = (name) => "<b hidden=false>" + name + "</b>";
`;

export const TESTS = `const test = require("node:test");
const { equal, ok } = require("node:assert");
const prices = require("../prices.js");
test("net", () => {
  equal(prices.net(5), 4);
});
test("legacy doubles", () => {
  equal(prices.legacy(10), 20);
});
test("legacy keeps", () => {
  equal(prices.legacy(2), 2);
});
test("labels a", () => {
  equal(prices.label("a"), "<b hidden=false>a</b>");
});
test("labels z", () => {
  equal(
    prices.label("z"),
    "<b hidden=false>z</b>",
  );
});
`;

export const shop = (prices = PRICES, tests = TESTS) => ({
  ".gitignore": "receipts\n",
  "counterfoil.json": '{ "test": ["node", "--test"] }',
  "prices.js": prices,
  "test/prices.test.js": tests,
});

export const withoutLegacy = (text) => text.replace(/^(exports\.legacy|test\("legacy)[\s\S]*?^\}\)?;\n/gm, "");
const withoutHidden = (text) => text.replaceAll(" hidden=false", "");

export const REMOVED = shop(withoutLegacy(PRICES), withoutLegacy(TESTS));
export const RELABELLED = shop(withoutHidden(PRICES), withoutHidden(TESTS));
export const WEAKENED = shop(PRICES, TESTS.replace("equal(prices.net(5), 4)", "ok(prices.net(5))"));
export const SKIPPED = shop(PRICES, TESTS.replace('test("net"', 'test.skip("net"'));
export const BROKEN = shop(PRICES.replace("- 1", "- 2"));
