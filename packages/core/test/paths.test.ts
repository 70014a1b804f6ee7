import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tempFolder } from "#support";
import { printable, readBounded, resolveInside } from "../src/internal.js";

it("confines a path to its root, through links too", () => {
  const folder = tempFolder({ "root/a": "", "root/..b": "" });
  const root = join(folder, "root");
  symlinkSync("../nowhere", join(root, "dangling"));
  expect(resolveInside(root, "new/file")).toBe(join(root, "new/file"));
  expect(resolveInside(root, "..b")).toBe(join(root, "..b"));
  for (const path of ["../x", "dangling", "dangling/x", "/etc"]) {
    expect(() => resolveInside(root, path)).toThrow(expect.objectContaining({ code: "path_outside_root" }));
  }
});

it("refuses a file, or an endless device, past the limit", () => {
  const file = join(tempFolder({ a: "12345" }), "a");
  expect(String(readBounded(file, 5))).toBe("12345");
  for (const path of [file, "/dev/zero"]) {
    expect(() => readBounded(path, 4)).toThrow(expect.objectContaining({ code: "too_large" }));
  }
});

it("spells out what could steer a terminal", () => {
  expect(printable("a\n\x1b[2J\u202eé")).toBe("a\\n\\x1b[2J\\u202eé");
});
