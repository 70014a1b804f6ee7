// The manual's pages, parsed as Markdown.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { repoRoot } from "./index.js";

// The parser that the report package's tests use.
const markdown = createRequire(join(repoRoot, "packages/report/package.json"))("markdown-it")({ html: true });

const within = (folder, options) => readdirSync(join(repoRoot, folder), options).map((name) => `${folder}/${name}`);

export const manualPages = [
  "README.md",
  "CONTRIBUTING.md",
  ...within("docs", { recursive: true }),
  ...[...within("packages"), ...within("examples"), "conformance", "test/changes"].map(
    (folder) => `${folder}/README.md`,
  ),
].filter((page) => page.endsWith(".md") && existsSync(join(repoRoot, page)));

export const parsePage = (page) => markdown.parse(readFileSync(join(repoRoot, page), "utf8"), {});
