import { readReports, watchReports } from "../formats/files.js";
import type { Runner } from "../runner.js";
import { readText } from "../tree.js";
import { joined } from "../variables.js";

export const PROJECT_FILE = /\.(slnx?|(cs|fs|vb)proj)$/;
const UNBUILT = /^.*: error [A-Z]+\d+: .*/m;

export const dotnetTest: Runner = {
  name: "dotnet",
  title: "`dotnet test`",
  starts: /^dotnet test( |$)/,
  async detect(tree) {
    const projects = tree.paths.filter((path) => PROJECT_FILE.test(path));
    const top = projects.filter((path) => !path.includes("/"));
    const chosen = top.find((path) => /\.slnx?$/.test(path)) ?? top[0];
    const texts = chosen ? await Promise.all(projects.map((path) => readText(tree, path))) : [];
    if (!texts.some((text) => /Test\.Sdk|IsTestProject|MSTest|xunit|NUnit/i.test(text))) return undefined;
    return {
      command: ["dotnet", "test", ...(chosen && top.length > 1 ? [chosen] : [])],
      because: `there is a ${chosen}`,
    };
  },
  testPatterns: ["**/*.{Test,Tests,UnitTests,IntegrationTests}/**/*.{cs,fs,vb}"],
  config: [{ pattern: "**/{*.runsettings,xunit.runner.json}" }],
  hooks: { shim: { program: "dotnet", script: "dotnet-shim.sh" } },
  async prepare(run) {
    if (run.hasJunit || !run.tree.paths.some((path) => PROJECT_FILE.test(path))) return {};
    const written = await watchReports(["**/*.trx"], run);
    return {
      // MSBuild takes a variable for a property.
      env: { VSTestLogger: joined(";", run.env.VSTestLogger, "trx") },
      async read(output, places) {
        const { parseTrx } = await import("./trx.js");
        const reports = readReports(written(places), parseTrx);
        const message = UNBUILT.exec(output)?.[0];
        if (message === undefined) return reports;
        const failure = {
          label: "dotnet build",
          outcome: "failed",
          group: "unloadable",
          folder: run.dir,
          message,
        } as const;
        return [...reports, { tests: [{ ...failure, names: [] }] }];
      },
    };
  },
};
