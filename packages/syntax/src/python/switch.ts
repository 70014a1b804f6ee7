// `__cf__` and `__cfv__` are built in to each Python of a run. Their names are safe from a class's mangling.
import {
  type Alternative,
  type Edit,
  type Form,
  givenAt,
  type Insertion,
  type Mutation,
  rangeOf,
  type Site,
} from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { statementsOf } from "../shapes.js";

const on = (alternatives: Alternative[]) => `__cf__(${rangeOf(alternatives)})`;

/** The space before a statement, if that is all that its line holds before it. */
export function indentOf(statement: SyntaxNode): string | undefined {
  const root = statement.ancestors().at(-1) ?? statement;
  const offset = statement.start - root.start;
  const lead = root.text.slice(root.text.lastIndexOf("\n", offset - 1) + 1, offset);
  return lead.trim() === "" ? lead : undefined;
}

const expression: Form = (_, all) => {
  const others = all.slice(0, -1).flatMap((each) => ["(", each, `) if ${on([each])} else `]);
  return { before: ["((", ...others, "(", all.at(-1) ?? "", `)) if ${on(all)} else (`], after: ["))"] };
};
const passing: Form = (node, [first]) => ({ before: [` __cfv__(${first?.id}, (`], after: [`), [${givenAt(node)}])`] });
const statement: Form = (node, all) => {
  const indent = `\n${indentOf(node)}`;
  const cases = all.flatMap((each) => [`${indent}elif ${on([each])}: `, each]);
  return { before: [`if ${on(all)} < 0: pass`, ...cases, `${indent}else: `] };
};
const element: Form = (_, all) => ({ before: [`*([] if ${on(all)} else [`], after: ["])"] });
const entry: Form = (_, all) => ({ before: [`**({} if ${on(all)} else {`], after: ["})"] });
const keyword: Form = (_, all) => ({ before: [`**({} if ${on(all)} else {}.__class__(`], after: ["))"] });

function siteOf({ node, change, end }: Edit): Site | undefined {
  if (change) return { node, form: passing };
  if (end !== undefined)
    return { node, form: node.kind === "pair" ? entry : node.type === "keyword_argument" ? keyword : element };
  const whole = node.type === "augmented_assignment" ? node.parent : node;
  if (whole?.parent?.kind === "block" || whole?.parent?.type === "module") {
    const next = whole.parent.children[whole.parent.children.indexOf(whole) + 1];
    return indentOf(whole) === undefined || next?.type === ";" ? undefined : { node: whole, form: statement };
  }
  const outer = node.role === "attribute" || node.parent?.type === "concatenated_string" ? node.parent : node;
  return outer && { node: outer, form: expression };
}

function probe(node: SyntaxNode, id: number): Insertion[] {
  const call = `__cf__(${id}, 0)`;
  if (!node.parent) return [{ at: node.end, text: `\n${call}\n` }];
  const [first] = statementsOf(node);
  if (!first) return [];
  if (node.type === "lambda")
    return [
      { at: first.start, text: `${call} or (` },
      { at: first.end, text: ")" },
    ];
  const indent = indentOf(first);
  return [{ at: first.start, text: indent === undefined ? `${call}; ` : `${call}\n${indent}` }];
}

export const switching: Pick<Mutation, "siteOf" | "probe" | "support"> = {
  siteOf,
  probe,
  support: () => ({ insertions: [] }),
};
