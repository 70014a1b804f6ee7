import { transform } from "sucrase";

/** TypeScript as JavaScript, line for line. Throws on a syntax error. */
export function stripTypes(source: string, filePath: string): string {
  return transform(source, { transforms: ["typescript"], disableESTransforms: true, filePath }).code;
}
