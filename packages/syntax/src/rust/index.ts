import type { Language } from "../language.js";
import { never } from "../usual.js";
import { errors } from "./errors.js";
import { graft, testOnly } from "./graft.js";
import { imports, stubs, suppressions } from "./idioms.js";
import { mutation } from "./mutation.js";
import { layout, literals, shapes } from "./shapes.js";
import { tests } from "./tests.js";

const CALL_LIKE =
  /\b((?:debug_)?assert(?:_eq|_ne)?|format|write(?:ln)?|e?print(?:ln)?|panic|todo|unimplemented|unreachable|cfg|bail|ensure)!(?=\()/g;

export const rust: Language = {
  name: "rust",
  grammars: { ".rs": ["rust"] },
  kinds: {
    function: "function_item closure_expression",
    class: "struct_item enum_item trait_item impl_item",
    block: "block",
    statements: "",
    import: "use_declaration",
    type: "array_type type_arguments macro_definition",
    annotation: "attribute_item inner_attribute_item",
    statement: "expression_statement",
    noop: "empty_statement",
    jump: "break_expression continue_expression",
    assignment: "let_declaration const_item static_item assignment_expression compound_assignment_expr",
    return: "return_expression",
    throw: "",
    branch: "if_expression",
    loop: "for_expression while_expression loop_expression",
    switch: "match_expression",
    case: "match_arm",
    handler: "",
    call: "call_expression",
    member: "field_expression scoped_identifier",
    index: "index_expression",
    binary: "binary_expression",
    unary: "unary_expression negative_literal reference_expression",
    brackets: "parenthesized_expression",
    collection: "array_expression tuple_expression field_initializer_list",
    pair: "field_initializer",
    labelled: "struct_expression",
    identifier: "identifier field_identifier type_identifier shorthand_field_identifier",
    string: "string_literal raw_string_literal char_literal",
    placeholder: "",
    regex: "",
    number: "integer_literal float_literal",
    boolean: "boolean_literal",
    null: "unit_expression",
  },
  // The grammar leaves a macro's arguments as bare tokens. These macros take expressions, as a call or an array does.
  standIn: (text) => text.replace(CALL_LIKE, "$1_").replace(/\bvec!\[/g, "[    "),
  shapes,
  literals,
  layout,
  errors,
  stubs,
  suppressions,
  imports,
  tests,
  runsUnasked: null,
  inlineTests: { spans: testOnly, graft },
  scriptAssertion: null,
  differsOnlyInHelpers: never,
  mutation,
};
