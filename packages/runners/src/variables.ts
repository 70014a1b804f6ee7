/** A list in a variable, such as PATH, without the parts that are absent. */
export const joined = (separator: string, ...parts: (string | undefined)[]) => parts.filter(Boolean).join(separator);
