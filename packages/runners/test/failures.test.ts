import { isAssertionFailure } from "@counterfoil/runners/internal";
import { expect, it } from "vitest";

it.each([
  ["node-test", "AssertionError: Missing expected exception (TypeError).", true],
  ["node-test", "AssertionError: Got unwanted exception.", false],
  [
    "jest",
    "Error: expect(received).toThrow(expected)\n\nExpected constructor: TypeError\n\nReceived function did not throw",
    true,
  ],
  ["jest", "Error: expect(received).not.toThrow()", false],
  ["vitest", "Error: Property failed after 1 tests\nCause: AssertionError: expected 1 to be 2", true],
  ["vitest", "Error: Property failed after 1 tests\nCause: RangeError: Invalid array length", false],
  ["vitest", "Error: Test timed out in 5000ms.", false],
  ["pytest", "Failed: DID NOT RAISE <class 'KeyError'>", true],
  ["pytest", "ValueError: expected a number", false],
  ["pytest", "Failed: Timeout >1.0s", false],
  ["go", "a_test.go:9: [rapid] panic after 0 tests: nil map", false],
  [undefined, "expected 4 to equal 5", true],
  [undefined, "expected a number", false],
  [undefined, undefined, false],
])("under %s, %j is a failed assertion: %s", (runner, message, expected) => {
  expect(isAssertionFailure({ id: "a", outcome: "failed", runner, message })).toBe(expected);
});
