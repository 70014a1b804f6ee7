import { isOrdinaryWord, isStandIn, looksRandom } from "./looks.js";
import type { Span } from "./spans.js";

interface Context {
  /** A cheap test of the whole text, which saves compiling and running the pattern. */
  when: RegExp;
  /** The first group that takes part in a match is the secret. */
  pattern: string;
  flags?: string;
  accept?: (value: string) => boolean;
}

const r = String.raw;
const WORD = r`(?:"([^"\n]{1,512})"|'([^'\n]{1,512})'|([^\s"'-][^\s"']*))`;
const ARGS = r`\b[^\n|;&]{0,300}? `;
const longAndRandom = (value: string) => value.length >= 16 && looksRandom(value);

/** A flag that carries a password only for some programs. */
const flagOf = (programs: RegExp, flag: string): Context => ({
  when: programs,
  pattern: r`\b(?:${programs.source})${ARGS}${flag}${WORD}`,
});

const CONTEXTS: Context[] = [
  // URLs and connection strings
  {
    when: /@/,
    pattern: r`:\\?/\\?/[^\s/:@"'<>]{0,256}:(?!\d{1,5}[/?#])([^\s/"'<>]{1,2048}|[^\s@"'<>]{1,128})@(?=[\w[/])`,
  },
  { when: /@/, pattern: r`://([\w.~%-]{16,512})(?::(?:x-oauth-basic)?)?@`, accept: looksRandom },
  { when: /%40/, pattern: r`%3A%2F%2F[\w.-]{0,64}%3A([\w.%~-]{1,256}?)%40`, flags: "i" },
  { when: /@(?:tcp|unix)\(/, pattern: r`\w:([^\s:"']{1,256})@(?:tcp|unix)\(` },
  { when: /oracle:|sqlplus/, pattern: r`(?:oracle:\w{1,8}:|sqlplus (?:-\w )?)\w{1,64}/([^\s@]{1,256})@` },
  { when: /:5432:/, pattern: r`^[\w.*-]{1,256}:5432:[\w*-]{1,64}:[\w*-]{1,64}:(\S+)$`, flags: "m" },
  { when: /[?&](?:code|ticket)=/, pattern: r`[?&](?:code|ticket)=([\w.~%/=-]+)`, accept: longAndRandom },
  {
    when: /hook/,
    pattern: r`(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|\.office\.com/webhook\w{0,2}|hooks\.zapier\.com/hooks/catch)/([\w/@-]{16,})`,
  },
  // Headers
  {
    when: /bearer/i,
    pattern: r`\bBearer(?: +|%20)([\w.~+/|-]{8,}=*)`,
    flags: "i",
    accept: (value) => looksRandom(value) || /\d.*\d/.test(value),
  },
  {
    when: /Basic /,
    pattern: r`\bBasic ([A-Za-z0-9+/]{8,}=*)`,
    accept: (value) => /^[ -~]*:[ -~]*$/.test(Buffer.from(value, "base64").toString()),
  },
  {
    when: /authorization/i,
    pattern: r`authorization["']?: ?["']?[\w-]{2,30} ([\w.~+/:-]{16,}=*)`,
    flags: "i",
    accept: looksRandom,
  },
  { when: /Digest /, pattern: r`\bresponse="([0-9a-f]{32,64})"` },
  // Command lines
  {
    when: /curl|wget|http/,
    pattern: r`\b(?:curl|wget|https?(?= ))${ARGS}(?:-[A-Za-z]{0,5}[uU] ?|--(?:proxy-)?user[ =]|-a |--auth[ =])["']?[^\s:"']{0,128}:(?!//)([^\s"']+)`,
  },
  flagOf(/mysql\w*|mariadb|7za?/, "-p"),
  flagOf(
    /(?:docker|podman|az|oc|cf|registry|buildah|skopeo|oras) login|mongo(?:sh|dump|restore|export|import)?(?= )|twine/,
    "-p ",
  ),
  { when: /sshpass/, pattern: `sshpass -p ?${WORD}` },
  flagOf(/redis-cli|valkey-cli/, "-a "),
  flagOf(/sqlcmd|bcp|zip|mosquitto_[ps]ub|ipmitool/, "-P "),
  flagOf(/ldap(?:search|add|modify|delete|whoami)/, "-w "),
  flagOf(/gh secret set/, "(?:-b|--body)[ =]"),
  flagOf(/openssl/, "(?:-k |-pass(?:in|out|word)? pass:)"),
  { when: /htpasswd/, pattern: r`htpasswd -\w{0,4}b\w{0,4} (?:\S{0,200}[./]\S{1,200} )?\S{1,64} ${WORD}` },
  { when: /vault login/, pattern: r`vault login ([\w.-]+)`, accept: longAndRandom },
  {
    when: /-stdin|-with-token|sudo -S|chpasswd/,
    pattern: r`\b(?:echo|printf) (?:-n )?(?:"([^"\n]{1,512})"|'([^'\n]{1,512})'|([^\s"']{1,512})) ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S|chpasswd)`,
  },
  { when: /add-mask/, pattern: r`::add-mask::([^\s"']+)` },
  // Other languages and files
  {
    when: /identified|password/i,
    pattern: r`\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) '([^'\n]{1,512})'`,
    flags: "i",
  },
  { when: /login/, pattern: r`\b(?:machine \S{1,256}|default)\s{1,20}login \S{1,256}\s{1,20}password (\S+)` },
  { when: /requirepass|masterauth/, pattern: r`^(?:requirepass|masterauth) ${WORD}`, flags: "m" },
  {
    when: /auth|login|credential/i,
    pattern: r`(?:auth ?= ?|BasicAuth|\.login|Credentials?)\(["'][^"'\n]{1,128}["'], ?["']([^"'\n]{1,512})["']\)`,
  },
  { when: /\$(?:2[aby]|argon2|apr1|[56y])/, pattern: r`(\$(?:2[aby]|argon2id?|apr1|[56y])\$[\w$=,./+]{28,})` },
];

/** Secrets that their place gives away, with no telling name before them. */
export function* placedSecrets(text: string): Iterable<Span> {
  for (const { when, pattern, flags = "", accept } of CONTEXTS) {
    if (!when.test(text)) continue;
    for (const match of text.matchAll(new RegExp(pattern, `dg${flags}`))) {
      const span = match.indices?.slice(1).find(Boolean);
      const value = span ? text.slice(...span) : "";
      if (span && !isStandIn(value) && !isOrdinaryWord(value) && (accept?.(value) ?? true)) yield span;
    }
  }
  if (/cookie/i.test(text)) yield* cookies(text);
}

/** Any cookie may be the session, whatever its name; short and wordy ones are preferences. */
function* cookies(text: string): Iterable<Span> {
  for (const header of text.matchAll(/cookie(?:\\?["']?[:=] ?| )\[?\\?["']?([^\n"']+)/dgi)) {
    const offset = header.indices?.[1]?.[0] ?? 0;
    for (const { 1: value = "", index } of (header[1] ?? "").matchAll(/=([^\s;,\\]{12,})/g)) {
      if (looksRandom(value)) yield [offset + index + 1, offset + index + 1 + value.length];
    }
  }
}
