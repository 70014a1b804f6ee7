import assert from "node:assert";
import test from "node:test";
import { total } from "./cart.mjs";
// Validates: AC-1
test("adds", () => assert.equal(total(2, 3), 5));
