import type { Language } from "../language.js";
import { never } from "../usual.js";
import { errors } from "./errors.js";
import { imports, stubs, suppressions } from "./idioms.js";
import { mutation } from "./mutation.js";
import { layout, literals, shapes } from "./shapes.js";
import { tests } from "./tests.js";

export const java: Language = {
  name: "java",
  grammars: { ".java": ["java"] },
  kinds: {
    function: "method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
    class: "class_declaration interface_declaration enum_declaration record_declaration",
    block: "block constructor_body",
    statements: "",
    import: "import_declaration package_declaration",
    type: "type_arguments type_parameters dimensions annotation_type_declaration",
    annotation: "annotation marker_annotation",
    statement: "expression_statement",
    noop: "",
    jump: "break_statement continue_statement",
    assignment: "variable_declarator assignment_expression",
    return: "return_statement",
    throw: "throw_statement",
    branch: "if_statement ternary_expression",
    loop: "for_statement enhanced_for_statement while_statement do_statement",
    switch: "switch_expression",
    case: "switch_block_statement_group switch_rule",
    handler: "catch_clause",
    call: "method_invocation object_creation_expression",
    member: "field_access",
    index: "array_access",
    binary: "binary_expression",
    unary: "unary_expression",
    brackets: "parenthesized_expression",
    collection: "array_initializer",
    pair: "",
    labelled: "array_creation_expression",
    identifier: "identifier type_identifier",
    string: "string_literal character_literal",
    placeholder: "",
    regex: "",
    number: `decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal
      decimal_floating_point_literal`,
    boolean: "true false",
    null: "null_literal",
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
  runsUnasked: /@(Before|After|\w*Rule\b|RegisterExtension|Parameters\b)|^static \{|\bvoid (setUp|tearDown)\(/,
  inlineTests: null,
  scriptAssertion: null,
  differsOnlyInHelpers: never,
  mutation,
};
