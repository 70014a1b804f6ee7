import { isOrdinaryWord, isStandIn, looksRandom } from "./looks.js";
import { type Secrecy, secrecyOf } from "./names.js";
import { matchAt } from "./spans.js";

export interface Value {
  start: number;
  end: number;
  text: string;
  quoted: boolean;
}

/**
 * How firmly the syntax ties a value to its name: `firm` is NAME=value or a quoted string, `loose` could also be a
 * message or code ("name: value"), and `prose` is mere adjacency.
 */
export type Tie = "firm" | "loose" | "prose";

const OPENING_QUOTE = /(?:[bruf@$]|[A-Za-z]{3,20}\()?("""|'''|\\{0,7}["'`]|&quot;|&#39;|%22|[“‘])/y;
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’" };
/** Punctuation belongs to a bare value unless what follows shows that it separates or encloses. */
const BARE_END =
  /\s|$|\\+[nr](?![a-z0-9])|\\*["'`](?![A-Za-z0-9])|<\/|[;,&](?=\s|$|["'&]|(?:amp;)?[A-Za-z_][\w.-]{0,40}(?: \w{1,20}){0,2}[=:])|%26\w{1,40}%3D/g;

/** Packages have names such as "jsonwebtoken", and manifests list them with a version. */
const VERSION = /^[~^<>=v]{0,2}\d{1,4}\.\d{1,4}\.[\dx*]{1,4}(?:-[a-z]{1,10}[.\d]{0,8})?$/;

export function readValue(text: string, at: number): Value {
  const opening = matchAt(OPENING_QUOTE, text, at);
  const quote = opening?.[1];
  const isCall = opening?.[0].includes("(") && !/^(?:Secret\w*|Some|String)\(/.test(opening[0]);
  if (opening && quote && !isCall) {
    const start = at + opening[0].length;
    const end = closingQuote(text, start, CLOSING_QUOTES[quote] ?? quote);
    return { start, end, text: text.slice(start, end), quoted: true };
  }
  let end = matchAt(BARE_END, text, at)?.index ?? text.length;
  while (end > at && ")]}>,;.".includes(text.charAt(end - 1))) end--;
  return { start: at, end, text: text.slice(at, end), quoted: false };
}

/** A quote that is never closed ends with its line. */
function closingQuote(text: string, from: number, quote: string): number {
  const spansLines = quote === '"""' || quote === "'''";
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) {
      if (quote !== "'" || text[at + 1] !== "'") return at;
      at++;
    } else if (text[at] === "\\") at++;
    else if (!spansLines && (text[at] === "\n" || text[at] === "\r")) return at;
  }
  return text.length;
}

/** Whether a value is a secret, given what its name says and how firmly it is tied to that name. */
export function isSecret(value: string, secrecy: Secrecy, tie: Tie): boolean {
  const text = value.slice(0, 256);
  if (text.length < 3 || isStandIn(text) || isOrdinaryWord(text) || isLocation(text)) return false;
  if (secrecy !== "password" && VERSION.test(text)) return false;
  if (secrecy === "hint") return text.length >= 16 && /^[\w+/=.:%~|$-]+$/.test(text) && isDrawn(text);
  if (/\s/.test(text)) return tie === "firm" && !isSentence(text);
  if (tie === "prose")
    return text.length >= (secrecy === "password" ? 8 : 16) && !isCode(text) && isUnlikeProse(text, secrecy);
  if (looksRandom(text) && text.length >= 8 && !isCode(text)) return true;
  if (tie === "loose" && (isCode(text) || /^(?:[A-Z][a-z]+){2,}$|^[A-Za-z]+(?:_[A-Za-z]+)+$/.test(text))) return false;
  if (secrecy === "password")
    return !/^[\d.]{1,3}$|^[\d.]+(?:m?s|%)$/.test(text) && (tie === "firm" || !isNameOfSecret(text));
  if (text.length < 6 || /^[\d.,]{1,11}\w?$/.test(text) || isNameOfSecret(text)) return false;
  return /\d/.test(text) || text.length >= (tie === "firm" ? 12 : 20);
}

/** Random throughout, which a cache key such as "linux-node-3f2a…" is not. */
function isDrawn(text: string): boolean {
  return (
    looksRandom(text) && !/^(?:[A-Za-z][a-z]{2,}[-_./:]){2}|^(?:sha\d+|md5)[:-]/i.test(text.replace(/^[0-9a-f-]+$/, ""))
  );
}

function isUnlikeProse(text: string, secrecy: Secrecy): boolean {
  if (/^--?[a-z]{2}|^[\d.:TZ-]+$|^\w+=[^=]|^[[({<]/.test(text)) return false;
  return isDrawn(text) || (secrecy === "password" && /^(?=.*\d)(?=.*[A-Za-z])[^\s./:-]+$/.test(text));
}

function isLocation(text: string): boolean {
  if (/^[a-z][a-z0-9+]*:\/\//.test(text)) return true;
  if (/^[\w./-]+\.(?:json|ya?ml|pem|key|txt|env|[jt]sx?|py|go|rs|p12)(?::\d+)*$/.test(text)) return true;
  return (
    /^(?:~|\.{1,2})\/|^[A-Z]:\\/.test(text) ||
    (/^\/[\w./@ -]*$/.test(text) && !(/[A-Z]/.test(text) && looksRandom(text)))
  );
}

/** A call, an index or a chain of properties, as source code and tracebacks show. */
export function isCode(text: string): boolean {
  const head = /^[$&*!]?([A-Za-z_][\w$]*(?:(?:\??\.|::|->)[A-Za-z_][\w$]*)*)([([<]|!?$)/.exec(text);
  if (!head?.[1] || !(head[2] || /[.:>]/.test(head[1]))) return false;
  return head[1].split(/\W+/).every((part) => part.length < 6 || !looksRandom(part)) && !/^[A-Za-z]+\d+!$/.test(text);
}

function isNameOfSecret(text: string): boolean {
  return /^[A-Za-z_.]+$/.test(text) && secrecyOf(text) !== undefined;
}

export function isSentence(text: string): boolean {
  const words = text.trim().split(/\s+/);
  const ordinary = words.filter((word) => isOrdinaryWord(word) && word !== "correct").length;
  return ordinary * 4 >= words.length || words.some((word) => /^(?:password|token|key)s?\W?$/i.test(word));
}
