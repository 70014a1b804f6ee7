import { commandLine } from "@counterfoil/core/internal";
import { scriptPath } from "../assets.js";
import type { Runner } from "../runner.js";
import { joined } from "../variables.js";

export const rspec: Runner = {
  name: "rspec",
  title: "RSpec",
  starts: /^rspec( |$)/,
  async detect({ paths }) {
    const path = paths.find((each) => /^spec\/.*_spec\.rb$/.test(each));
    const command = paths.includes("Gemfile") ? ["bundle", "exec", "rspec"] : ["rspec"];
    return path ? { command, because: `there is a ${path}` } : undefined;
  },
  config: [{ pattern: "**/.rspec{,-local}" }],
  prepare: async ({ env }) => ({
    env: { SPEC_OPTS: joined(" ", env.SPEC_OPTS, commandLine(["--require", scriptPath("counterfoil_rspec.rb")])) },
  }),
};
