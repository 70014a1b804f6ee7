/** Where the parts of a test id meet: after its file, a group, or a runner's project. */
const START = String.raw`(?:^|::| > |^\[[^\]]*\] )`;
/** A part may also be followed by its parameters, or by the number that tells namesakes apart. */
const END = String.raw`(?:$|::| > |\[| #\d+$)`;

/** Matches whole parts of an id, so that `test_a` never waives `test_ab`. */
export function createWaiver(pattern: string): (id: string) => boolean {
  const literals = pattern.split(/\*+/).map((text) => text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const expression = new RegExp(START + literals.join(".*") + END, "s");
  return (id) => expression.test(id);
}
