import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, root, writeIfChanged } from "./workspace.mjs";

const syntax = join(root, "packages/syntax");

/** Copies the parser's and the grammars' .wasm files into syntax's assets, each with its licence. */
export function shipGrammars() {
  const { dependencies, devDependencies } = readJson(join(syntax, "package.json"));
  const target = join(syntax, "assets/generated/grammars");
  mkdirSync(target, { recursive: true });
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
    if (!name.includes("tree-sitter")) continue;
    const folder = join(syntax, "node_modules", name);
    writeIfChanged(join(target, `${name}.LICENSE.txt`), readFileSync(join(folder, "LICENSE"), "utf8"));
    for (const file of readdirSync(folder).filter((each) => each.endsWith(".wasm"))) {
      const [from, to] = [join(folder, file), join(target, file)];
      if (!existsSync(to) || !readFileSync(to).equals(readFileSync(from))) copyFileSync(from, to);
    }
  }
}
