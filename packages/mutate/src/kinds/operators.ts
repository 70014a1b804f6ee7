import { operatorOf } from "@counterfoil/syntax";
import { type Edit, type MutantKind, type Planter, quoted } from "../mutant.js";

const bothWays = (pairs: string[][]) => pairs.flatMap(([a = "", b = ""]) => [[a, b] as const, [b, a] as const]);

const OPPOSITES = new Map([
  ...bothWays([
    ["+", "-"],
    ["*", "/"],
    ["+=", "-="],
    ["*=", "/="],
    ["++", "--"],
    ["<<", ">>"],
    ["&", "|"],
    ["&&", "||"],
    ["and", "or"],
    ["==", "!="],
    ["===", "!=="],
    ["is", "is not"],
    ["<", ">="],
    [">", "<="],
  ]),
  ["//", "*"],
  ["//=", "*="],
  ["%", "*"],
  ["**", "*"],
  ["^", "|"],
  ["??", "&&"],
  ["not in", "in"],
]);

const BOUNDARIES = new Map(
  bothWays([
    ["<", "<="],
    [">", ">="],
    ["..", "..="],
  ]),
);

const HAS_OPERATOR = /^(augmented_assignment|compound_assignment|assignment_statement|update_|inc_|dec_|range_expr)/;

export const operators: Planter = (node, { language }) => {
  const [operand] = node.parts;
  if (node.kind === "unary" && operand && /^(!|not|-)$/.test(operatorOf(node)?.type ?? "")) {
    return [{ node, kind: "operator", replacement: ` ${operand.text}` }];
  }
  if (node.kind !== "binary" && !HAS_OPERATOR.test(node.type)) return [];
  // Arithmetic on text only crashes, or does not build.
  const onText = node.parts.some(({ kind }) => kind === "string");
  return node.children.flatMap((token): Edit[] => {
    if (token.named || (onText && /^[-+*%]/.test(token.type))) return [];
    const swap = (kind: MutantKind, replacement: string | undefined): Edit[] => {
      if (!replacement) return [];
      const whole =
        node.text.slice(0, token.start - node.start) + replacement + node.text.slice(token.end - node.start);
      return [{ node, kind, replacement: whole, description: `${quoted(node.text)} becomes ${quoted(whole)}` }];
    };
    const opposite = token.type === "in" && language === "python" ? "not in" : OPPOSITES.get(token.type);
    return [...swap("operator", opposite), ...swap("boundary", BOUNDARIES.get(token.type))];
  });
};
