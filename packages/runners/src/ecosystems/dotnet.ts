import { dotnetTest, PROJECT_FILE } from "../dotnet/index.js";
import type { Ecosystem } from "../ecosystem.js";

export const dotnet: Ecosystem = {
  name: "dotnet",
  languages: { "C#": ".cs" },
  runners: [dotnetTest],
  projectFile: PROJECT_FILE,
  tools: ["dotnet"],
  compiles: true,
  // MSBuild and the compiler would hand the work to servers that outlive a run.
  environment: () => ({
    MSBUILDDISABLENODEREUSE: "1",
    DOTNET_CLI_USE_MSBUILD_SERVER: "0",
    UseSharedCompilation: "false",
  }),
};
