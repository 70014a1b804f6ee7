import type { Ecosystem } from "../ecosystem.js";
import { rspec } from "../rspec/index.js";

export const ruby: Ecosystem = {
  name: "ruby",
  languages: { Ruby: ".rb" },
  runners: [rspec],
  projectFile: /^Gemfile$/,
  tools: ["ruby"],
  packages: /^(vendor|\.bundle)$/,
  // Spring hands a Rails command to a server that has other code loaded.
  environment: () => ({ DISABLE_SPRING: "1" }),
};
