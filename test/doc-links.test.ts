import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { repoRoot } from "#support";
import { manualPages, parsePage } from "./support/manual.js";

/** The links and pictures that stay within the repository, each as a path from its root and an optional anchor. */
function linksOf(page) {
  return parsePage(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((target) => target !== null && !/^\w+:/.test(target))
    .map((target) => {
      const [path, anchor] = decodeURI(target).split("#");
      return { path: path === "" ? page : join(dirname(page), path), anchor };
    });
}

/** As GitHub names them. */
function anchorsOf(page) {
  const tokens = parsePage(page);
  return tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ children }) => children.map(({ content }) => content).join(""))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
}

it.each(manualPages)("%s links only to files and headings that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(join(repoRoot, path)) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it("lists every page in the manual's index", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md").map(({ path }) => path)];
  expect(manualPages.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});

// Counterfoil is on no registry, so such a command would run whatever a stranger publishes under its name.
it.each(manualPages)("%s never fetches Counterfoil by name", (page) => {
  const byName = /\b(npx|dlx|npm (i|install|exec))\W+((-\w|--(yes|global|save-dev))\W+)*(counterfoil|assurance-spec)\b/;
  expect(parsePage(page).filter(({ content }) => byName.test(content))).toEqual([]);
});
