// Tells a check that did not hold from code that blew up.
import { runnerNamed } from "./registry.js";
import type { TestResult } from "./results.js";

/** The test waited for an error in vain. The message may name any error. */
const NOTHING_RAISED =
  /^(\w+( \[\w+\])?: )?(Missing expected (exception|rejection)|DID NOT RAISE|\w+ not raised)|Received function did not throw|to throw \w+$|did not panic as expected/;
/** Errors that a language raises, even where an assertion caught one and only passes it on. */
const BLEW_UP = new RegExp(
  [
    "\\b(Type|Reference|Syntax|Name|Attribute|Index|Key|ZeroDivision|UnboundLocal|Recursion)Error\\b",
    "Cannot read propert|is not (a function|iterable|defined)|Maximum call stack",
    "unsupported operand|object (has no attribute|is not \\w+able)|division by zero",
    "unwanted (exception|rejection)|to not throw|\\.not\\.toThrow|instead of resolv|rejected instead",
    "\\bpanic(:|=| after)|runtime error|race detected",
    "^attempt to |out of (bounds|range)|::unwrap\\(\\)` on",
    "^(\\w+: )?(test )?(timed out|timeout)|plan != count|without ending|runner died",
  ].join("|"),
  "im",
);
const ASSERTED =
  /^(Cause: |Got (error: )?|\w+: )?(\w*Assert\w*|assert\b|Failed: |expect(\(|\.)|[Ee]xpected\b|Snapshot |promise resolved|TestingLibraryElementError)|by returning false|ERR_ASSERTION/m;
const SURELY_ASSERTED = /assert|expect\(|expected .* to |^expected( values|:)/im;

/** Whether a test failed because one of its checks did not hold. In doubt, it did not. */
export function isAssertionFailure(failure: TestResult): boolean {
  const { outcome, group, derived, runner = "", message = "" } = failure;
  if (outcome !== "failed" || group || derived) return false;
  if (NOTHING_RAISED.test(message)) return true;
  if (BLEW_UP.test(message)) return false;
  const own = runnerNamed(runner)?.isAssertion;
  if (own) return own(failure);
  // TAP and JUnit XML may leave out the error's class, and a product's own errors often say what was "expected".
  if (runner === "" && !SURELY_ASSERTED.test(message)) return false;
  const [, error = ""] = /^([\w.]+(?:Error|Exception)):/.exec(message) ?? [];
  return (error === "" || /Assert|TestingLibrary/.test(error)) && ASSERTED.test(message);
}
