import { looksRandom } from "./looks.js";
import { PROVIDER_TOKENS } from "./providers.js";
import type { Span } from "./spans.js";

const CLASSES: Record<string, string> = { a: "[A-Za-z0-9]", u: "[\\w-]", h: "[0-9a-fA-F]", b: "[A-Za-z0-9+/=]" };
/** A token starts a word, or follows an escape that ends in a letter or digit. */
const WORD_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}))`;

const PREFIXED =
  /(?:(?<![\w./+@\\-])|(?<=\\[nrt]))((?:[A-Za-z][A-Za-z0-9]{0,11}[_-]){1,3})([A-Za-z0-9]{16}[\w-]*)(\.[a-z]|[/+=])?/g;
const SECRET_PREFIX =
  /(?:^|[_-])(?:sk|pat|apikey|secret|token|tok|tkn|api[_-]key)[_-]|^[a-z]{2,8}_(?:api|live|prod|key)_$/i;
const IDENTIFIER_PREFIX =
  /(?:^|[_-])(?:sha\d*|md5|blake\w*|h1|id|req|request|msg|resp|chatcmpl|cmpl|call|toolu|run|job|task|trace|span|build|cache|chunk|tmp|temp|file|user|org|evt|txn|order|test|pk|pub|phc|nonce|etag|commit)[_-]/i;

let providerPattern: RegExp | undefined;

/** Secrets that their shape gives away, wherever they stand. */
export function* shapedTokens(text: string): Iterable<Span> {
  // Every shape holds such a run. Ordinary command lines do not, and are spared compiling the table.
  if (!/[A-Za-z0-9]{12}|[\w-]{20}/.test(text)) return;
  providerPattern ??= new RegExp(`${WORD_START}(?:${Object.values(PROVIDER_TOKENS).map(expand).join("|")})`, "g");
  for (const { 0: token, index } of text.matchAll(providerPattern)) {
    if (!isLookalike(token) && !insideBase64(text, index, index + token.length)) yield [index, index + token.length];
  }
  for (const { 1: prefix = "", 2: body = "", 3: continues, index } of text.matchAll(PREFIXED)) {
    if (!continues && isUnlistedToken(prefix, body)) yield [index, index + prefix.length + body.length];
  }
}

function expand(shape: string): string {
  return shape.replace(/%([auhb])/g, (shorthand, letter: string) => CLASSES[letter] ?? shorthand);
}

/** A placeholder such as `ghp_xxxx…`, or a name made of words. */
function isLookalike(token: string): boolean {
  return /[xX]{12}$/.test(token) || /^(?:[a-z]{2,12}\d?[_-]){4,}[a-z0-9]{1,12}$/.test(token);
}

/** Among the `+` and `/` of a certificate or an image, any short prefix turns up sooner or later. */
function insideBase64(text: string, start: number, end: number): boolean {
  const around = text.slice(Math.max(0, start - 16), end + 16);
  const isEmbedded = /[+/]/.test(text.charAt(start - 1)) || /[+/]/.test(text.charAt(end));
  return (
    isEmbedded &&
    !/[^A-Za-z0-9+/=\r\n]/.test(around) &&
    looksRandom(around.slice(0, 16)) &&
    looksRandom(around.slice(-16))
  );
}

/** Most providers now issue a short prefix and a long random body; so do some for ids, which stay. */
function isUnlistedToken(prefix: string, body: string): boolean {
  if (body.length < 20 || !looksRandom(body)) return false;
  if (SECRET_PREFIX.test(prefix)) return !/^(?:pk|test|cache)[_-]/.test(prefix);
  const isMixed = /[a-z]/.test(body) && /[A-Z]/.test(body) && /\d/.test(body);
  return isMixed && body.length >= 32 && /^[a-z0-9_-]+$|^[A-Z0-9_-]+$/.test(prefix) && !IDENTIFIER_PREFIX.test(prefix);
}
