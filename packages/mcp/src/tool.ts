import { statSync } from "node:fs";
import { AssuranceError } from "@counterfoil/assurance";
import { closestName, isCounterfoilError, isJsonObject, resolveInside } from "@counterfoil/core/internal";

interface Parameter {
  description: string;
  /** Default: string. */
  type?: "object" | "boolean" | "integer";
  required?: true;
}

type Parameters = Record<string, Parameter>;
type ValueOf<P extends Parameter> = P extends { type: "object" }
  ? object
  : P extends { type: "boolean" }
    ? boolean
    : P extends { type: "integer" }
      ? number
      : string;
type Arguments<P extends Parameters> = {
  [Name in keyof P]: ValueOf<P[Name]> | (P[Name] extends { required: true } ? never : undefined);
};

/** `root` is the real path of the folder that this call may read; `serverRoot`, of the one that any call may. */
type Roots = Caller & { root: string; serverRoot: string };

export interface Caller {
  signal?: AbortSignal;
  /** Sends a line of progress, if the client asked for that. */
  tell(message: string): void;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Parameters;
  /** It runs the project's code, which may do anything. */
  runsCode?: boolean;
  run(args: Record<string, unknown> & Roots): unknown;
}

export function defineTool<const P extends Parameters>(
  name: string,
  description: string,
  parameters: P,
  run: (args: Arguments<P> & Roots) => unknown,
): Tool {
  const root = { description: "A folder inside the server's root, to take as the root instead." };
  const cursor = { description: "The next_cursor of a long reply, to get its next page." };
  // `callTool` checks the arguments against these very parameters first.
  return { name, description, parameters: { root, ...parameters, cursor }, run: run as Tool["run"] };
}

export function describeTool({ name, description, parameters, runsCode = false }: Tool) {
  const entries = Object.entries(parameters);
  const required = entries.filter(([, parameter]) => parameter.required).map(([key]) => key);
  const properties = entries.map(
    ([key, { type = "string", description, required }]) =>
      [key, { type, description, ...(required && { minLength: 1 }) }] as const,
  );
  return {
    name,
    description,
    inputSchema: {
      type: "object" as const,
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    },
    annotations: {
      readOnlyHint: !runsCode,
      destructiveHint: false,
      idempotentHint: !runsCode,
      openWorldHint: runsCode,
    },
  };
}

const badArgument = (message: string) => new AssuranceError("invalid_argument", message);

export function callTool(tool: Tool, args: Record<string, unknown>, serverRoot: string, caller: Caller): unknown {
  const names = Object.keys(tool.parameters);
  const stranger = Object.keys(args).find((key) => !names.includes(key));
  if (stranger !== undefined) {
    const near = closestName(stranger, names);
    throw badArgument(
      `${tool.name} takes no "${stranger}"; ${near ? `did you mean "${near}"?` : `it takes ${names.join(", ")}`}`,
    );
  }
  // Some clients send null for an argument that they leave out.
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
  for (const [key, { type = "string", required }] of Object.entries(tool.parameters)) {
    const value = given[key];
    if (required && (value === undefined || value === "")) throw badArgument(`"${key}" is required`);
    const fits =
      type === "object" ? isJsonObject(value) : type === "integer" ? Number.isInteger(value) : typeof value === type;
    if (value !== undefined && !fits) throw badArgument(`"${key}" must be of type ${type}`);
  }
  return tool.run({ ...given, root: innerRoot(serverRoot, String(given.root ?? ".")), serverRoot, ...caller });
}

function innerRoot(serverRoot: string, folder: string): string {
  try {
    const root = resolveInside(serverRoot, folder);
    if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return root;
  } catch (error) {
    if (!isCounterfoilError(error)) throw error;
  }
  throw badArgument(`"root" must be a folder inside the server's root, and ${folder} is not`);
}
