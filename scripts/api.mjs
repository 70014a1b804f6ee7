// Writes api/NAME.txt, the public surface of each built package. With --check, fails if a listing is out of date.
import { join } from "node:path";
import ts from "typescript";
import { cliScript, holds, libraries, output, report, root, writeIfChanged } from "./lib/workspace.mjs";

const entryOf = ({ folder }) => join(folder, "dist/index.d.ts");
const options = { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023, types: ["node"] };
const program = ts.createProgram(libraries.map(entryOf), options);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node);

/** The exports, then the unexported types that they mention. For generated types, schemas/ is the listing. */
function libraryListing(library) {
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entryOf(library))));
  const symbols = new Set(exported.map(resolved));
  const isOwn = (node) => node.getSourceFile().fileName.startsWith(join(library.folder, "dist/"));
  const follow = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const [declaration] = (symbol && resolved(symbol).declarations) || [];
    if (declaration && isOwn(declaration) && ts.isSourceFile(statementOf(declaration).parent))
      symbols.add(resolved(symbol));
    ts.forEachChild(node, follow);
  };
  const entries = [];
  for (const symbol of symbols) {
    const name = exported.find((each) => resolved(each) === symbol)?.name;
    const texts = symbol.declarations.map(statementOf).map((node) => {
      const source = node.getSourceFile();
      if (source.fileName.includes("/generated/")) return `${symbol.name} (from schemas/)`;
      follow(node);
      return printer.printNode(ts.EmitHint.Unspecified, node, source).replace(/^(export )?(declare )?/, "");
    });
    entries.push({ key: `${name ? 0 : 1}${name ?? symbol.name}`, text: `${name ? "export " : ""}${texts.join("\n")}` });
  }
  return entries.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ text }) => text);
}

function cliListing() {
  const help = (...words) => output(process.execPath, [cliScript, ...words, "--help"]);
  const namesIn = (page) => page.match(/(?<=^ {2})\S+(?: \S+)*(?= {2})/gm);
  const [everyday, groups] = help().split("Groups of").map(namesIn);
  return [...everyday, ...groups.flatMap((group) => namesIn(help(group)))].map((name) => {
    const page = help(...name.split(" "));
    const flags = Array.from(page.matchAll(/^ {2}(--\S+(?: <\S+>)?)/gm), ([, flag]) => `    ${flag}`);
    return [/\$ (counterfoil .*)/.exec(page)[1], ...flags].join("\n");
  });
}

const listings = [...libraries.map((library) => [library.name, libraryListing(library)]), ["cli", cliListing()]];
const outdated = [];
for (const [name, entries] of listings) {
  const [path, text] = [join(root, `api/${name}.txt`), `${entries.join("\n")}\n`];
  if (!process.argv.includes("--check")) writeIfChanged(path, text);
  else if (!holds(path, text))
    outdated.push(`api/${name}.txt is out of date; run node scripts/api.mjs and review the change`);
}
report(outdated);
