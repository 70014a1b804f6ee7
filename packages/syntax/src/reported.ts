import type { TestDefinition } from "./tests.js";

export interface Defined {
  definition: TestDefinition;
  /** What tells this test from the others that the definition makes: its parameters, or its subtest's name. */
  variant: string;
}

/** Those of a file's definitions that best fit the names in a report. */
export function definitionsOf(definitions: readonly TestDefinition[], names: readonly string[]): Defined[] {
  for (let depth = names.length; depth > 0; depth--) {
    const fits = definitions.flatMap((definition) => {
      const own = variantOf(definition, names[depth - 1] ?? "");
      if (own === undefined) return [];
      const groups = definition.names.slice(0, -1).filter((name) => names.slice(0, depth - 1).includes(name));
      const score =
        2 * groups.length - (definition.names.length - 1 - groups.length) + (definition.titlePattern ? 0 : 0.5);
      return [{ definition, variant: [own, ...names.slice(depth)].join("\0"), score }];
    });
    const best = Math.max(...fits.map(({ score }) => score));
    if (fits.length > 0) return fits.filter(({ score }) => score === best);
  }
  return [];
}

/** The part of a title that the runner filled in. Undefined if the definition cannot have that title. */
function variantOf({ names, titlePattern }: TestDefinition, title: string): string | undefined {
  const name = names.at(-1) ?? "";
  if (title === name || title.startsWith(`${name}[`)) return title.slice(name.length);
  if (!titlePattern?.test(title)) return undefined;
  const capturing = new RegExp(titlePattern.source.replace(/(?<!\\)\.\*/g, "(.*)"), titlePattern.flags);
  return capturing.exec(title)?.slice(1).join("\0");
}
