import { expect, it } from "vitest";
import { printLines } from "../src/frame/output.js";

// Node prints a warning once a stream has eleven listeners.
it("adds one listener to a stream, however often it prints", () => {
  const before = process.stderr.listenerCount("error");
  for (const line of ["", "", ""]) printLines("stderr", [line]);
  expect(process.stderr.listenerCount("error")).toBe(before + 1);
});
