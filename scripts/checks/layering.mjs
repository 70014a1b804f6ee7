// Imports point down the layers, no package or file is in a cycle, and a library depends on just what it imports.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { packages, report, root } from "../lib/workspace.mjs";

const LAYERS = [
  ["core"],
  [
    "snapshot",
    "scope",
    "redact",
    "exec",
    "patch",
    "trial",
    "runners",
    "syntax",
    "mutate",
    "experiment",
    "product-spec",
    "criteria",
    "receipts",
  ],
  ["run", "check", "proposal", "qualify", "benchmark", "assurance", "agent-run"],
  ["mcp", "hooks", "report"],
  ["cli"],
];
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));
const siblingOf = (specifier) => /^@counterfoil\/(.+)/.exec(specifier)?.[1];

const problems = [];
const siblings = new Map();
const neighbours = new Map();
for (const { name, folder, manifest } of packages) {
  const files = readdirSync(join(folder, "src"), { recursive: true }).filter((file) => /\.c?ts$/.test(file));
  const imports = files.flatMap((file) =>
    ts
      .preProcessFile(readFileSync(join(folder, "src", file), "utf8"))
      .importedFiles.map(({ fileName }) => ({ file, fileName })),
  );
  const used = new Set(imports.flatMap(({ fileName }) => /^(?!node:)(?:@[^/]+\/)?[^./][^/]*/.exec(fileName) ?? []));
  siblings.set(
    name,
    [...used].flatMap((each) => siblingOf(each) ?? []),
  );

  if (layerOf(name) < 0) problems.push(`${name} is in no layer`);
  for (const other of siblings.get(name)) {
    if (layerOf(other) > layerOf(name)) problems.push(`${name} imports ${other}, which is above it`);
  }
  for (const { file, fileName } of imports) {
    const [from, to] = [join(name, "src", file), join(name, "src", file, "..", fileName).replace(/\.js$/, ".ts")];
    if (fileName.startsWith(".")) neighbours.set(from, [...(neighbours.get(from) ?? []), to]);
    const leaves = fileName.startsWith(".") && !join(folder, "src", file, "..", fileName).startsWith(`${folder}/`);
    if (leaves) problems.push(`${name}/src/${file} reaches out of its package for ${fileName}`);
  }
  if (name === "cli") continue;
  const listed = Object.keys(manifest.dependencies ?? {});
  const known = (each) =>
    listed.includes(each) ||
    manifest.devDependencies?.[each] ||
    manifest.devDependencies?.[`@types/${each}`] ||
    listed.includes(`@types/${each}`);
  for (const each of used) if (!known(each)) problems.push(`${name} imports ${each} but does not list it`);
  for (const each of listed) {
    if (!used.has(each.replace("@types/", ""))) problems.push(`${name} lists ${each} but does not import it`);
  }
}

for (const graph of [siblings, neighbours]) {
  const done = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) problems.push(`a cycle: ${[...trail.slice(trail.indexOf(node)), node].join(" > ")}`);
    else if (!done.has(node)) for (const next of graph.get(node) ?? []) visit(next, [...trail, node]);
    done.add(node);
  };
  for (const node of graph.keys()) visit(node, []);
}

if (/tarball:|https?:\/\//.test(readFileSync(join(root, "pnpm-lock.yaml"), "utf8").replace(/^ *deprecated:.*/gm, ""))) {
  problems.push("pnpm-lock.yaml holds a URL, so it would install from one registry only");
}
report(problems);
