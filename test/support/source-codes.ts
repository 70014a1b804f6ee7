// Finds the codes that the source can give: each string that flows into a parameter, key or variable named `code`.
import { join, relative } from "node:path";
import ts from "typescript";
import { repoRoot } from "./index.js";

const isCodeName = (name) => name !== undefined && /^code$/.test(name.getText());

/** The outermost expression that can have this literal as its value, as `a ? "x" : "y"` can have "x". */
function valueHolding(node) {
  const { parent } = node;
  const passesOn =
    ts.isParenthesizedExpression(parent) ||
    ts.isAsExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition !== node) ||
    (ts.isBinaryExpression(parent) && ["??", "||", "&&"].includes(parent.operatorToken.getText()));
  return passesOn ? valueHolding(parent) : node;
}

function isCode(literal, checker) {
  const value = valueHolding(literal);
  const { parent } = value;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const parameters = checker.getResolvedSignature(parent)?.declaration?.parameters;
    return isCodeName(parameters?.[parent.arguments.indexOf(value)]?.name);
  }
  if (ts.isArrayLiteralExpression(parent)) {
    const expected = checker.getContextualType(parent);
    const tuples = expected?.isUnion() ? expected.types : [expected];
    return tuples.some((tuple) =>
      isCodeName(tuple?.target?.labeledElementDeclarations?.[parent.elements.indexOf(value)]?.name),
    );
  }
  return parent.initializer === value && isCodeName(parent.name);
}

/** Each code, with the places that give it. */
export function sourceCodes() {
  const { config } = ts.readConfigFile(join(repoRoot, "tsconfig.json"), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, repoRoot);
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  const places = new Map();
  for (const file of fileNames.map((name) => program.getSourceFile(name))) {
    const visit = (node) => {
      if (ts.isStringLiteral(node) && /^[a-z][a-z0-9_]+$/.test(node.text) && isCode(node, checker)) {
        const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
        places.set(node.text, [...(places.get(node.text) ?? []), `${relative(repoRoot, file.fileName)}:${line}`]);
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return places;
}
