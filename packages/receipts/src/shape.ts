import { closestName, type Finding, isJsonObject, jsonPointer, parseJson } from "@counterfoil/core/internal";

/** What an ajv validator reports. */
interface SchemaError {
  keyword: string;
  instancePath: string;
  schemaPath: string;
  params: Record<string, unknown>;
  message?: string;
  data?: unknown;
  parentSchema?: Record<string, unknown>;
}

/** The compiled form of one file in `schemas/`. */
export interface Schema<T> {
  (value: unknown): value is T;
  errors?: SchemaError[] | null;
}

export type Checked<T> = { ok: true; value: T } | { ok: false; findings: Finding[] };

/** Checks a value against a schema, and lists every fault with its JSON Pointer. */
export function checkShape<T>(schema: Schema<T>, value: unknown): Checked<T> {
  if (schema(value)) return { ok: true, value };
  return { ok: false, findings: withoutEchoes(schema.errors ?? []).map(describe) };
}

/** A fault inside "this or null" also fails the null branch and the choice itself, which tell the reader nothing. */
function withoutEchoes(errors: SchemaError[]): SchemaError[] {
  const isNullBranch = (error?: SchemaError) =>
    error?.params.type === "null" && /\/(?:any|one)Of\/\d+\/type$/.test(error.schemaPath);
  const nullable = new Set(errors.filter(isNullBranch).map(({ instancePath }) => instancePath));
  const isChoice = ({ keyword, instancePath }: SchemaError) =>
    /^(?:any|one)Of$/.test(keyword) && nullable.has(instancePath);
  const telling = errors.filter((error) => error.keyword !== "if" && !isNullBranch(error) && !isChoice(error));
  return telling.length > 0 ? telling : errors;
}

/** Reads strict JSON and checks its shape. Every finding has a line and a column. */
export function parseDocument<T>(schema: Schema<T>, input: string | Uint8Array): Checked<T> {
  const parsed = parseJson(input);
  if (!parsed.ok) return parsed;
  const checked = checkShape(schema, parsed.value);
  if (checked.ok) return checked;
  return { ok: false, findings: checked.findings.map((each) => ({ ...each, ...parsed.locate(each.pointer ?? "") })) };
}

function describe({ keyword, instancePath, params, message, data, parentSchema }: SchemaError): Finding {
  const subject = instancePath === "" ? "the document" : instancePath.slice(1).replaceAll("/", ".");
  const finding = (code: string, text: string, pointer = instancePath): Finding => ({
    code,
    severity: "error",
    message: `${subject} ${text}`,
    pointer,
  });
  switch (keyword) {
    case "required": {
      const key = String(params.missingProperty);
      return finding("missing_key", `lacks the key "${key}"`, instancePath + jsonPointer(key));
    }
    case "additionalProperties": {
      const key = String(params.additionalProperty);
      const known = isJsonObject(parentSchema?.properties) ? Object.keys(parentSchema.properties) : [];
      const text = `has the unknown key ${JSON.stringify(key)}${suggestion(key, known)}`;
      return finding("unknown_key", text, instancePath + jsonPointer(key));
    }
    case "type":
      return finding("wrong_type", `must be of type ${[params.type].flat().join(" or ")}`);
    case "const":
      return finding("invalid_value", `must be ${JSON.stringify(params.allowedValue)}`);
    case "enum": {
      const allowed = [params.allowedValues].flat().map(String);
      return finding("invalid_value", `must be one of ${allowed.join(", ")}${suggestion(data, allowed)}`);
    }
    case "pattern":
      return finding(
        "invalid_value",
        params.pattern === "^[0-9a-f]{64}$"
          ? "must be a SHA-256 digest: 64 lower-case hex digits"
          : `must match ${params.pattern}`,
      );
    default:
      return finding("invalid_value", message ?? "is not valid");
  }
}

function suggestion(typed: unknown, known: string[]): string {
  const near = typeof typed === "string" ? closestName(typed, known) : undefined;
  return near === undefined ? "" : `; did you mean "${near}"?`;
}
