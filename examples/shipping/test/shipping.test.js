import assert from "node:assert/strict";
import { test } from "node:test";
import { shippingCost } from "../src/shipping.js";

test("small orders pay", () => {
  assert.equal(shippingCost(20), 5);
});

test("free from 50", () => {
  assert.equal(shippingCost(50), 0);
});
