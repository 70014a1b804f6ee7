import { CounterfoilError, isJsonObject } from "@counterfoil/core/internal";
import {
  findNodeAtLocation,
  type JSONPath,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { Agent } from "./agents.js";
import { editJson } from "./json-edit.js";
import { settingsTextOf } from "./save.js";

/** Where one of our hooks stands: alone in an event's list, or in a group's. */
export interface InstalledHook {
  event: string;
  command: string;
  /** In the agent's own unit. */
  timeout: number | undefined;
  /** Which entry of the event's list holds it, and where in that entry's group. */
  position: [entry: number, hook: number];
  /** What to remove so that it goes and nothing else does. */
  at: JSONPath;
}

/** An agent's settings file. Edits change only the text that they must, so comments and layout stay. */
export class Settings {
  text: string;
  readonly original: string | undefined;

  /** Throws `invalid_settings` for a file that cannot be edited safely. */
  constructor(path: string) {
    this.original = settingsTextOf(path);
    this.text = this.original?.trim() ? this.original : "{}\n";
    const refuse = (place: string, cause: string) =>
      new CounterfoilError("invalid_settings", `${path}${place}: ${cause}; fix it and try again. It was not changed`);
    const errors: ParseError[] = [];
    const value: unknown = parse(this.text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const line = this.text.slice(0, errors[0].offset).split("\n").length;
      throw refuse(`:${line}`, `not valid JSON (${printParseErrorCode(errors[0].error)})`);
    }
    if (!isJsonObject(value) || ("hooks" in value && !isJsonObject(value.hooks))) {
      throw refuse("", 'it and its "hooks" must be objects');
    }
    const repeated = repeatedKey(this.text);
    if (repeated !== undefined) throw refuse("", `the key "${repeated}" is there twice`);
  }

  get value(): Record<string, unknown> {
    return parse(this.text);
  }

  get hooks(): Record<string, unknown> {
    const { hooks } = this.value;
    return isJsonObject(hooks) ? hooks : {};
  }

  /** Undefined removes. */
  set(path: JSONPath, value: unknown): void {
    this.text = editJson(this.text, path, value);
  }

  installed(agent: Agent): InstalledHook[] {
    const ours = new RegExp(`counterfoil.*\\shook ${agent}(\\s|$)`);
    const commandOf = (hook: unknown) =>
      isJsonObject(hook) && typeof hook.command === "string" && ours.test(hook.command) ? hook.command : undefined;
    return Object.entries(this.hooks).flatMap(([event, entries]) =>
      (Array.isArray(entries) ? entries : []).flatMap((entry: unknown, index) => {
        const group: unknown[] = isJsonObject(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry];
        return group.flatMap((hook, place) => {
          const command = commandOf(hook);
          const at = ["hooks", event, index, ...(group.length > 1 ? ["hooks", place] : [])];
          const timeout = isJsonObject(hook) && typeof hook.timeout === "number" ? hook.timeout : undefined;
          return command ? [{ event, command, timeout, position: [index, place], at } satisfies InstalledHook] : [];
        });
      }),
    );
  }
}

/** Among the keys that we edit. An edit goes to the first of two, while an agent reads the last. */
function repeatedKey(text: string): string | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const keysAt = (path: JSONPath): string[] =>
    (root && findNodeAtLocation(root, path)?.children?.map(({ children }) => children?.[0]?.value)) ?? [];
  const twice = (keys: string[]) => keys.find((key, index) => keys.indexOf(key) < index);
  return twice(keysAt([]).filter((key) => key === "hooks")) ?? twice(keysAt(["hooks"]));
}
