import { expect, it } from "vitest";
import { treeOf } from "../../runners/test/support.js";
import { toolLines } from "../src/exchange/image.js";

const manifest = (scripts, more) => ({ "package.json": JSON.stringify({ scripts, ...more }) });

it.each([
  ["pnpm test", manifest({}, { packageManager: "pnpm@9.1.0+sha512.abc" }), ["pnpm@9.1.0"]],
  ["bun test", {}, ["bun@"]],
  ["uv run pytest", {}, ["python:", "uv==", "pytest=="]],
  ["gradle test", {}, ["temurin", "gradle:"]],
  ["./gradlew test", {}, ["temurin"]],
  ["make check", { Makefile: "check:\n\tcargo build && go test ./...\n" }, ["golang:", "rust:"]],
  ["npm test", manifest({ pretest: "npm run build", build: "python3 gen.py", deploy: "cargo publish" }), ["python:"]],
  ["node --test test/python.js", {}, []],
])("gives %s its tools, and no others", async (line, files, wanted) => {
  const task = {
    manifest: { command: line.split(" "), runner_files: files.Makefile ? ["Makefile"] : [] },
    base: treeOf(files),
  };
  const tools = (await toolLines(task, undefined))
    .join("\n")
    .match(/pnpm@\S+|bun@|python:|uv==|pytest==|temurin|gradle:|golang:|rust:/g);
  expect([...new Set(tools)]).toEqual(wanted);
});
