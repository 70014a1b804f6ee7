import type { Ecosystem } from "../ecosystem.js";
import { go } from "../go/index.js";

export const golang: Ecosystem = {
  name: "go",
  languages: { Go: ".go" },
  runners: [go],
  projectFile: /^go\.mod$/,
  // `./...` stops at the next module.
  coversInner: ({ paths }) => paths.includes("go.work"),
  tools: ["go"],
  linters: ["golangci-lint", "staticcheck", "gofmt"],
  compiles: true,
  packages: /^vendor$/,
  environment: () => ({ GOCACHEPROG: undefined }),
};
