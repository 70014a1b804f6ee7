import type { Language } from "../language.js";
import { never } from "../usual.js";
import { calls } from "./calls.js";
import { errors } from "./errors.js";
import { withoutFlowMarks } from "./flow.js";
import { imports, stubs, suppressions } from "./idioms.js";
import { mutation } from "./mutation.js";
import { layout, literals, shapes } from "./shapes.js";
import { tests } from "./tests.js";

/** The grammar of TSX also reads Flow's types. */
const GRAMMARS = ["javascript", "tsx"];

export const javascript: Language = {
  name: "javascript",
  grammars: { ".js": GRAMMARS, ".jsx": GRAMMARS, ".mjs": GRAMMARS, ".cjs": GRAMMARS },
  kinds: {
    function: `function_declaration function_expression arrow_function method_definition
      generator_function generator_function_declaration`,
    class: "class_declaration class abstract_class_declaration",
    block: "statement_block",
    statements: "",
    import: "import_statement",
    type: `type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
      ambient_declaration literal_type`,
    annotation: "decorator",
    statement: "expression_statement",
    noop: "empty_statement",
    jump: "break_statement continue_statement",
    assignment: `variable_declarator assignment_expression augmented_assignment_expression
      field_definition public_field_definition`,
    return: "return_statement",
    throw: "throw_statement",
    branch: "if_statement ternary_expression",
    loop: "for_statement for_in_statement while_statement do_statement",
    switch: "switch_statement",
    case: "switch_case",
    handler: "catch_clause",
    call: "call_expression new_expression",
    member: "member_expression",
    index: "subscript_expression",
    binary: "binary_expression",
    unary: "unary_expression",
    brackets: "parenthesized_expression",
    collection: "array object",
    pair: "pair",
    labelled: "",
    identifier: `identifier property_identifier private_property_identifier type_identifier
      shorthand_property_identifier shorthand_property_identifier_pattern`,
    string: "string template_string",
    placeholder: "template_substitution",
    regex: "regex",
    number: "number",
    boolean: "true false",
    null: "null undefined",
  },
  standIn: withoutFlowMarks,
  shapes,
  literals,
  layout,
  errors,
  stubs,
  suppressions,
  imports,
  tests,
  runsUnasked: null,
  inlineTests: {
    spans: ({ root }) => root.parts.filter((node) => node.child("condition")?.text === "(import.meta.vitest)"),
    graft: null,
  },
  scriptAssertion: /^(await )?(assert\b|expect\(|require\(["'](node:)?assert\b[^)]*\)\.)/,
  differsOnlyInHelpers: never,
  mutation,
  calls,
};
