import { withSource } from "../src/index.js";

export const PYTHON = "/usr/bin/python3";

/** One run on the folder as it is. */
export const runIn = (dir, command, options = {}) =>
  withSource({ dir }, async (source) => source.test(await source.workingTree(), { command, ...options }));

export const outcomes = (run) => Object.fromEntries(run.tests.map(({ id, outcome }) => [id, outcome]));
