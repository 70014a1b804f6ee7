import { secrecyOf } from "./names.js";
import { mask, type Span } from "./spans.js";
import { isSecret } from "./values.js";

/** Masks each argument, knowing both where it ends and what stands before it. */
export function redactArguments(list: readonly string[], find: (text: string) => Span[]): string[] {
  const inLine = find(list.join(" "));
  let offset = 0;
  return list.map((argument, index) => {
    const start = offset;
    offset += argument.length + 1;
    const spans = inLine
      .filter(([from]) => from >= start && from < offset - 1)
      .map(([from, to]): Span => [from - start, Math.min(to - start, argument.length)]);
    const previous = list[index - 1] ?? "";
    // Whatever follows a flag is one value, spaces and all; whatever follows -c is a script.
    if (previous.startsWith("-") && spans[0]?.[0] === 0) spans.push([0, argument.length]);
    if (!/^-\w*c$/.test(previous)) spans.push(...wholeValue(previous, argument));
    return mask(argument, [...spans, ...find(argument)]);
  });
}

function wholeValue(previous: string, argument: string): Span[] {
  const assigned = /^[\w.-]{1,120}=/.exec(argument)?.[0];
  const flag = /^--?[\w.-]{1,120}$/.test(previous) && !/^--?[a-z]/.test(argument);
  const candidates: [name: string, start: number][] = [
    [flag ? previous : "", 0],
    [assigned ?? "", assigned?.length ?? 0],
  ];
  return candidates.flatMap(([name, start]): Span[] => {
    const secrecy = secrecyOf(name);
    return secrecy && isSecret(argument.slice(start), secrecy, "firm") ? [[start, argument.length]] : [];
  });
}
