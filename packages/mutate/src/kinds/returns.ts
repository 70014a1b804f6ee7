import { bare, resultsOf, type SyntaxNode } from "@counterfoil/syntax";
import { type Edit, type Planter, quoted } from "../mutant.js";

// A returned value is changed and keeps its type, so that only a test that looks at the value can tell.
// A record has one field changed: an extra field would be no bug. An instance of a class has its plain fields changed.
// A value with no such field is lost, as it must not stay the same.

const PYTHON_PLAIN = `lambda v: not v if type(v) is bool else v + 1 if isinstance(v, __import__("numbers").Number)
  else v + "x" if type(v) is str else v + b"x" if type(v) is bytes else v + (v[-1:] or [0]) if type(v) is list
  else v | {"x"} if type(v) is set else {**v, "x": 0} if type(v) is dict else 0 if v is None else v`;

const PYTHON_FIELDS = `{k: n(x) for k, x in getattr(v, "__dict__", {}).items() if k[-1] != "_" and x is not None and n(x) is not x}`;

const PYTHON_NUDGE = `(lambda v, n=(${PYTHON_PLAIN}):
  {**v, **{k: None if n(x) is x else n(x) for k, x in [*v.items()][-1:]}} if type(v) is dict and v else n(v) if n(v) is not v
  else getattr(v, "_make", tuple)(map(n, v)) if isinstance(v, tuple) and any(n(x) is not x for x in v)
  else None if callable(v) or not ${PYTHON_FIELDS}
  else (lambda c: c.__dict__.update(${PYTHON_FIELDS}) or c)(__import__("copy").copy(v)))`;

const SCRIPT_NUDGE = `(function n(v) { return typeof v === "boolean" ? !v : typeof v === "number" ? (v + 1 || 1) : typeof v === "string" ? v + "x"
  : Array.isArray(v) ? [...v, v.length ? v[v.length - 1] : 0] : v == null ? 0 : v.constructor === Object
  ? ((k) => ({ ...v, [k]: v[k] === v ? 0 : n(v[k]) }))(Object.keys(v).pop() ?? "x")
  : typeof v.then === "function" ? v.then(n)
  : Object.keys(v).filter((k) => /^(boolean|number|string)$/.test(typeof v[k]) && Reflect.set(v, k, n(v[k]))).length ? v : undefined; })`;

const oneLine = (code: string) => code.replace(/\n\s*/g, " ");

function inGo(value: string, type: string): string {
  if (/^(u?int\d*|float\d+|byte|rune|time\.Duration)$/.test(type)) return `(${value}) + 1`;
  if (type === "string") return `(${value}) + "x"`;
  if (type === "bool") return `!(${value})`;
  if (type.startsWith("[]")) return `append(${type}(${value}), *new(${type.slice(2)}))`;
  if (type === "error" && value === "nil") return "error(struct{ error }{})";
  return value === "nil" && type.startsWith("*")
    ? `new(${type.slice(1)})`
    : `func(${type}) (zero ${type}) { return }(${value})`;
}

function inRust(value: string, type: string): string {
  const [, wrapper, inner = ""] = /^(?:\w+::)*(Option|Result)<\s*([^,]*?)\s*[,>]/.exec(type) ?? [];
  if (/^[iu](\d+|size)$/.test(type)) return `({ let v: ${type} = ${value}; v.wrapping_add(1) })`;
  if (/^f(32|64)$/.test(type)) return `((${value}) + 1.0)`;
  if (type === "bool") return `(!(${value}))`;
  if (type === "String") return `({ let v: String = ${value}; v + "x" })`;
  if (/^&('\w+ )?str$/.test(type)) return `(if true { "x" } else { ${value} })`;
  if (type.startsWith("Vec<")) return `({ let mut v: ${type} = ${value}; v.push(Default::default()); v })`;
  const nudged = wrapper && !/^(None|Err)\b/.test(value) && !/[<&]/.test(inner) && inRust("v", inner);
  if (nudged && !nudged.includes("Default")) return `({ let r: ${type} = ${value}; r.map(|v| ${nudged}) })`;
  const filled =
    wrapper === "Option" ? (value === "None" ? "Some(Default::default())" : "None") : "Ok(Default::default())";
  return `(if true { ${wrapper ? filled : "Default::default()"} } else { ${value} })`;
}

function goResults(func: SyntaxNode): [SyntaxNode, string][] {
  const result = func.child("result");
  const types = (result?.type === "parameter_list" ? result.parts : result ? [result] : []).flatMap((each) => {
    if (each.type !== "parameter_declaration") return each.text;
    return Array<string>(Math.max(1, each.parts.length - 1)).fill(each.child("type")?.text ?? "");
  });
  return resultsOf(func)
    .filter(({ parts }) => parts.length === types.length)
    .flatMap(({ parts }) => parts.map((node, at): [SyntaxNode, string] => [node, inGo(node.text, types[at] ?? "")]));
}

/** The values of a record that is written out, so that each can be changed alone. Any other value is its own field. */
function fieldsOf(result: SyntaxNode): SyntaxNode[] {
  const { type, parts } = bare(result);
  const fields = (/^(object|dictionary)$/.test(type) ? parts : [])
    .flatMap((part) => (part.type.startsWith("shorthand") ? part : (part.kind === "pair" && part.child("value")) || []))
    .filter(({ kind }) => kind !== "function");
  return fields.length > 0 ? fields : [result];
}

function nudges(func: SyntaxNode, language: string): [SyntaxNode, string][] {
  if (language === "go") return goResults(func);
  const type = func.child("return_type")?.text;
  if (language === "rust") return type ? resultsOf(func).map((node) => [node, inRust(node.text, type)]) : [];
  const script = language === "typescript" ? SCRIPT_NUDGE.replace("(v)", "(v: any): any") : SCRIPT_NUDGE;
  const nudge = oneLine(language === "python" ? PYTHON_NUDGE : script);
  return resultsOf(func)
    .flatMap(fieldsOf)
    .map((node) => [node, `${node.type.startsWith("shorthand") ? `${node.text}:` : ""} ${nudge}((${node.text}))`]);
}

export const returns: Planter = (func, { language }) =>
  (func.kind === "function" ? nudges(func, language) : []).flatMap(([node, replacement]): Edit[] => {
    const description = `another value is returned in place of ${quoted(node.text)}`;
    return node.kind !== "function" ? [{ node, kind: "return_value", replacement, description }] : [];
  });
