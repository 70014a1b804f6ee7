import type { TestSite } from "../language.js";
import type { Parsed, SyntaxNode } from "../node.js";
import { statementsOf } from "../shapes.js";
import { stringValue } from "../strings.js";
import { annotationsOf, simpleName } from "./shapes.js";

/** JUnit's own marks, and those that a project composes of them, such as `@IntegrationTest`. */
const TEST_MARK = /Test$|^(TestFactory|TestTemplate|Theory|Property)$/;
const SKIP_MARK = /^(Disabled|Ignore)$/;
const SKIP_CALL = /^(\w+\.)?(assumeTrue\(false\b|assumeFalse\(true\b|abort\()/;

const markOf = ({ text }: SyntaxNode) => simpleName(text);

/** The names of the methods and fields that give a test its rows. With no name, that is the test's own. */
function sourcesOf(marks: SyntaxNode[], name: string): string[] {
  return marks
    .filter((mark) => /^(Method|Field)Source$/.test(markOf(mark)))
    .flatMap((mark) => {
      const named = mark.all("string").flatMap((each) => /\w+(?=\(|$)/.exec(stringValue(each) ?? "") ?? []);
      return named.length > 0 ? named : [name];
    });
}

export function tests({ root }: Parsed): TestSite[] {
  return root
    .walk(({ kind }) => kind !== "function")
    .flatMap((node) => {
      if (node.type !== "method_declaration") return [];
      const [name, marks] = [node.child("name")?.text ?? "", annotationsOf(node)];
      const classes = node.ancestors().filter(({ kind }) => kind === "class");
      const isJunit3 = /Test(Case)?\b/.test(classes[0]?.child("superclass")?.text ?? "") && marks.length === 0;
      const isOldStyle = isJunit3 && /^public void test\w*\(\)/.test(node.text);
      if (!isOldStyle && !marks.some((mark) => TEST_MARK.test(markOf(mark)))) return [];
      const statements = statementsOf(node);
      return {
        node,
        // The outermost class is the file.
        names: [...classes.toReversed().slice(1), node].map((each) => each.child("name")?.text ?? ""),
        substance: [
          ...marks.filter((mark) => markOf(mark) !== "DisplayName"),
          node.child("parameters") ?? "",
          ...statements,
        ],
        uses: sourcesOf(marks, name),
        skipped:
          [node, ...classes].flatMap(annotationsOf).some((mark) => SKIP_MARK.test(markOf(mark))) ||
          statements.some(({ text }) => SKIP_CALL.test(text)),
      };
    });
}
