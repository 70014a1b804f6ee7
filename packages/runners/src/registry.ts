import type { Ecosystem } from "./ecosystem.js";
import { dotnet } from "./ecosystems/dotnet.js";
import { golang } from "./ecosystems/go.js";
import { java } from "./ecosystems/java.js";
import { node } from "./ecosystems/node.js";
import { php } from "./ecosystems/php.js";
import { python } from "./ecosystems/python.js";
import { ruby } from "./ecosystems/ruby.js";
import { rust } from "./ecosystems/rust.js";
import type { Runner } from "./runner.js";

export const ECOSYSTEMS: readonly Ecosystem[] = [node, python, golang, rust, java, ruby, php, dotnet];
export const RUNNERS: readonly Runner[] = ECOSYSTEMS.flatMap(({ runners }) => runners);

export const runnerNamed = (name: string | undefined) => RUNNERS.find((runner) => runner.name === name);

export const ecosystemOf = (runner: string | undefined) =>
  ECOSYSTEMS.find(({ runners }) => runners.some(({ name }) => name === runner));

/** The runner that a command starts, if we know it. */
export function runnerOf([program = "", ...args]: readonly string[]): Runner | undefined {
  const line = [program.slice(program.lastIndexOf("/") + 1), ...args].join(" ");
  return RUNNERS.find(({ starts }) => starts.test(line));
}
