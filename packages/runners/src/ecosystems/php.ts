import type { Ecosystem } from "../ecosystem.js";
import { phpunit } from "../phpunit/index.js";

export const php: Ecosystem = {
  name: "php",
  languages: { PHP: ".php" },
  runners: [phpunit],
  projectFile: /^composer\.json$/,
  tools: ["php"],
  packages: /^vendor$/,
  remembers: /^\.phpunit\.(result\.)?cache$/,
};
