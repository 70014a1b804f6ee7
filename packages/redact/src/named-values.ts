import { SECRET_WORD, type Secrecy, secrecyOf } from "./names.js";
import { matchAt, type Span } from "./spans.js";
import { isCode, isSecret, isSentence, readValue, type Tie, type Value } from "./values.js";

const NAME = /(?:\\[nrt]|%[0-9A-F]{2})?([\w.-]+)/g;
const NAME_END = /(?:\\{0,7}["'`]|&quot;|%22|\*\*)?\]?/y;

/** The ways in which a value follows its name. The first that fits is taken. */
const LINKS: [link: RegExp, tie: Tie][] = [
  // A name and a value as two fields, as in Kubernetes, XML settings and HAR files.
  [/(?:,|<\/\w+>)?\s{0,40}\\?["'<]?(?:Parameter|Secret)?(?:value|content)\\?["']?(?:>|\s?[:=][ \t]{0,4})/iy, "firm"],
  // A declaration with a type.
  [/ ?:? ?&?(?:str|string|SecretStr) ?= ?/iy, "loose"],
  [/=(?![=>~ \t])|%3[DA]/y, "firm"],
  [/[ \t]{0,40}(?:=>|[:?]=|=(?![=~])|:(?!:)(?:\*\*(?= ))?|：)[ \t]{0,40}/y, "loose"],
  [/>(?:<!\[CDATA\[|\s{0,40})/y, "loose"],
  [/(?<=["']), ?(?=b?\\?["'])|\((?=["'])/y, "prose"],
  [
    /(?: for [^\s:]{1,60}:| \([^()\n]{1,40}\):| (?:is|was|to|is set to|set to|is now):?| {0,40}(?:[|│→]|->))?[ \t]{1,40}/y,
    "prose",
  ],
];

const SCHEME =
  /(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|Negotiate|NTLM|OAuth|SSWS|DPoP|Splunk|GenieKey)(?: +|%20)/iy;
const BLOCK = /[|>][+-]?\r?\n( {1,40})\S.*(?:\r?\n\1.*)*/y;
const PHRASE = /[^\s#]+(?: [^\s#=:(]+){1,23}(?=\r?\n|$)/y;

/** Values that only their name marks as secret: assignments, fields, flags, headers, elements and prose. */
export function* namedValues(text: string): Iterable<Span> {
  if (!SECRET_WORD.test(text)) return;
  let done = 0;
  let previous = { name: "", end: -1 };
  for (const match of text.matchAll(NAME)) {
    const name = match[1] ?? "";
    const end = match.index + match[0].length;
    const start = end - name.length;
    // "API key" and "public key" are each one name.
    const joined = previous.end === start - 1 && text[start - 1] === " " && /^(?:key|token|phrase)$/i.test(name);
    const whole = joined ? `${previous.name} ${name}` : name;
    previous = { name, end };
    const secrecy = start < done || whole.length > 120 ? undefined : secrecyOf(whole);
    const found = secrecy && valueAfter(text, start, end, secrecy);
    if (!found) continue;
    if (found.secret) yield [found.value.start, found.value.end];
    // Reading a long value once for each name inside it would take quadratic time.
    if (found.secret || found.value.text.length > 512) done = found.value.end;
  }
}

function valueAfter(
  text: string,
  start: number,
  end: number,
  secrecy: Secrecy,
): { value: Value; secret: boolean } | undefined {
  const name = text.slice(start, end);
  const linkStart = end + (matchAt(NAME_END, text, end)?.[0].length ?? 0);
  for (const [pattern, linkTie] of LINKS) {
    const link = matchAt(pattern, text, linkStart)?.[0];
    if (link === undefined) continue;
    if (name === "PASS" && link[0] !== "=") return undefined;
    let at = linkStart + link.length;
    const block = secrecy === "hint" ? null : matchAt(BLOCK, text, at);
    if (block) return blockValue(block, secrecy);
    // Go prints a header's values as a list; JSON may too.
    if (text[at] === "[" && (text[at + 1] === '"' || matchAt(SCHEME, text, at + 1))) at++;
    if (text[at] === "{" && link !== "=") return undefined;
    const value = withoutScheme(text, readValue(text, at));
    const isFlag = name.startsWith("-") && /^[ \t]+$|^, ?$/.test(link);
    if (isFlag && /^--?[a-z]|^[A-Z_]+$|^[<[|&]|^\d?>/.test(value.text)) return undefined;
    let tie = isFlag ? "loose" : linkTie;
    if (value.quoted && (tie === "loose" || /^set.*(?:password|secret)$/i.test(name.split(".").at(-1) ?? "")))
      tie = "firm";
    if (value.quoted && tie === "prose" && /^[A-Z]+_[A-Z_]+$/.test(name) && link[0] === ",") tie = "loose";
    if (!value.quoted && tie === "firm" && /[(, ]/.test(text[start - 1] ?? "") && isArgument(text, value))
      tie = "loose";
    if (!value.quoted && tie === "loose" && !isFlag && /^[A-Za-z]+$/.test(value.text)) {
      const phrase = matchAt(PHRASE, text, value.start)?.[0];
      if (
        phrase &&
        secrecy === "password" &&
        /^[a-z ]+$/.test(phrase) &&
        !isSentence(phrase) &&
        opensLine(text, start)
      ) {
        return { value: { ...value, end: value.start + phrase.length }, secret: true };
      }
      if (matchAt(/ [A-Za-z]+(?![\w=:])/y, text, value.end)) tie = "prose";
    }
    if (!value.quoted && text[value.start] !== text[at - 1] && /^[<([{$%]/.test(value.text) && isEnclosed(text, value))
      return undefined;
    return { value, secret: isSecret(value.text, secrecy, tie) };
  }
  return undefined;
}

function withoutScheme(text: string, value: Value): Value {
  const scheme = matchAt(SCHEME, text, value.start)?.[0];
  return scheme ? readValue(text, value.start + scheme.length) : value;
}

function blockValue(block: RegExpExecArray, secrecy: Secrecy): { value: Value; secret: boolean } {
  const body = block[0].replace(/^\S+\s+/, "");
  const end = block.index + block[0].length;
  const value = { start: end - body.length, end, text: body, quoted: true };
  return { value, secret: isSecret(body, secrecy, "firm") };
}

/** `connect(password=settings.password)` passes a variable on. */
function isArgument(text: string, value: Value): boolean {
  return isCode(value.text) || /[,)]/.test(text.charAt(value.end));
}

/** A bare placeholder, such as `<your token>` or `(sensitive value)`, which may hold spaces. */
function isEnclosed(text: string, { start }: Value): boolean {
  return (
    matchAt(
      /<[A-Za-z][\w .:-]{0,60}>|\([a-z ]{1,40}\)|\[[A-Za-z _]{1,40}\]|\{[\w.]{0,40}\}(?![;\w])|%\(\w{1,40}\)s/y,
      text,
      start,
    ) !== null
  );
}

function opensLine(text: string, at: number): boolean {
  return matchAt(/(?<=^[ \t-]{0,40})/my, text, at) !== null;
}
