// The grammar of TSX reads most of Flow's types. These are the marks that it would stumble over.
const MARKS = [
  // `{| exact: true |}`
  /(?<=\{)\||\|(?=\})/,
  // `name: ?string`
  /(?<=(?:[:<,|(]|=>|[^=!<>]=) *)\?(?=[\w({[])/,
  // `+readOnly: string`
  /(?<=[{,;|\n] *)[+-](?=(?:\w+\??|\[\w+: \w+\]):)/,
  // `{ name: string, ... }`
  /\.\.\.(?=\s*\})/,
  /(?<=\bimport type)of\b|\bopaque(?= type )|%checks\b/,
];
const FLOW_ONLY = new RegExp(MARKS.map(({ source }) => source).join("|"), "g");

/** Text of the same length without those marks, if the file says that it is Flow. */
export function withoutFlowMarks(text: string): string {
  return /@flow\b/.test(text.slice(0, 2000)) ? text.replace(FLOW_ONLY, (mark) => " ".repeat(mark.length)) : text;
}
