// What pytest and unittest both need to know of a Python project.
import type { Tree } from "../runner.js";

const TEST_MODULE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;

export const testModules = ({ paths }: Tree) => paths.filter((path) => TEST_MODULE.test(path));

/** A package under `src` cannot be imported from the project's folder unless it is installed, or on the path. */
export function python({ paths }: Tree, ...args: string[]): string[] {
  const hasSrcLayout = paths.some((path) => /^src\/([^/]+\/__init__|(?!__init__)[^/]+)\.py$/.test(path));
  return [...(hasSrcLayout ? ["env", "PYTHONPATH=src"] : []), "python3", ...args];
}
