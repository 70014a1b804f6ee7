import type { TestResult } from "@counterfoil/trial";

const ASSERTION = /assert|\bexpect(ed)?\b|DID NOT RAISE|should (be|have|not|throw)/i;
const CRASH =
  /^(\w+: )?\W*([\w.]*(Error|Exception)\b|panic:)|^panic: |attempt to \w+|index out of bounds|is out of (bounds|range)|stack overflow|on a `None` value/m;

/** Whether the code under test blew up, so that the test would have failed whatever it checks. */
export function isCrash({ message = "" }: TestResult): boolean {
  const [headline = ""] = message.trim().split("\n");
  return (
    CRASH.test(message) && !ASSERTION.test(headline) && !/AssertionError|ERR_ASSERTION|assertion .*failed/.test(message)
  );
}
