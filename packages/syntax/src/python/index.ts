import type { Language } from "../language.js";
import { calls } from "./calls.js";
import { differsOnlyInHelpers } from "./conftest.js";
import { errors } from "./errors.js";
import { imports, stubs, suppressions } from "./idioms.js";
import { mutation } from "./mutation.js";
import { layout, literals, shapes } from "./shapes.js";
import { tests } from "./tests.js";

export const python: Language = {
  name: "python",
  grammars: { ".py": ["python"] },
  kinds: {
    function: "function_definition lambda",
    class: "class_definition",
    block: "block",
    statements: "",
    import: "import_statement import_from_statement future_import_statement",
    type: "type",
    annotation: "decorator",
    statement: "expression_statement",
    noop: "pass_statement ellipsis",
    jump: "break_statement continue_statement",
    assignment: "assignment augmented_assignment named_expression",
    return: "return_statement",
    throw: "raise_statement",
    branch: "if_statement elif_clause conditional_expression",
    loop: "for_statement while_statement",
    switch: "match_statement",
    case: "case_clause",
    handler: "except_clause",
    call: "call",
    member: "attribute",
    index: "subscript",
    binary: "binary_operator boolean_operator comparison_operator",
    unary: "unary_operator not_operator",
    brackets: "parenthesized_expression",
    collection: "list tuple set dictionary expression_list",
    pair: "pair",
    labelled: "keyword_argument",
    identifier: "identifier",
    string: "string",
    placeholder: "interpolation",
    regex: "",
    number: "integer float",
    boolean: "true false",
    null: "none",
  },
  standIn: (text) => text,
  shapes,
  literals,
  layout,
  errors,
  stubs,
  suppressions,
  imports,
  tests,
  runsUnasked: /autouse|^(async )?def (pytest_|set_?up)|^pytestmark/i,
  inlineTests: null,
  scriptAssertion: /^assert\b/,
  differsOnlyInHelpers,
  mutation,
  calls,
};
