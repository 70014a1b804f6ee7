import { isAtOrUnder } from "./falsifier.js";

/**
 * Whether the place that a report gives for a test is the oracle's. Runners write a path from the root or from a
 * folder of their own, or a dotted class name. A place that fits no file in the tree says as little as none.
 */
export function oracleOwns(ref: string, paths: readonly string[]): (place: string | undefined) => boolean {
  const known = new Map<string, boolean>();
  return (place) => {
    if (place === undefined) return true;
    if (!known.has(place)) {
      const files = filesMeantBy(place, paths);
      known.set(place, files.length === 0 || files.some((path) => isAtOrUnder(path, ref)));
    }
    return known.get(place) === true;
  };
}

function filesMeantBy(place: string, paths: readonly string[]): string[] {
  if (paths.includes(place) || place.startsWith("../")) return [place];
  const endsIn = (path: string, tail: string) => `/${path}`.endsWith(`/${tail}`);
  const byPath = paths.filter((path) => endsIn(path, place));
  // No class name ends in a script's extension, so this is a file that the run made.
  if (byPath.length > 0 || /\.(py|[cm]?[jt]sx?)$/.test(place)) return byPath.length > 0 ? byPath : [place];
  const parts = place.split(/[.$]/);
  for (let length = parts.length; length > 0; length--) {
    const module = parts.slice(0, length).join("/");
    const byModule = paths.filter((path) => endsIn(path.replace(/\.[^./]+$/, ""), module));
    if (byModule.length > 0) return byModule;
  }
  return [];
}
