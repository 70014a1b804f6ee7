/**
 * What a name says of its value. A `password` may be any word; a `token` is drawn by a machine; after a `hint`,
 * such as plain "key", only a long random value counts.
 */
export type Secrecy = "password" | "token" | "hint";

/** Every name that `secrecyOf` accepts holds one of these, so that most text is passed over at once. */
export const SECRET_WORD =
  /pass|pw|secret|token|key|auth|cred|sig|sess|sid|cookie|salt|pat|jwt|bearer|psk|pin|otp|mnemonic|seed|pepper/i;

const PASSWORD =
  /(?:password|passwd|passphrase|passcode|pwd|secret|mnemonic)$|^(?:psk|(?:store|key|require|db|pg|smtp|ssh)pass|masterauth)$/;
const TOKEN =
  /(?:token|(?:api|access|secret|private|auth|app|master|account|license)key)$|^(?:credentials?|creds|authorization|jwt|bearer|pepper)$/;
const HINT =
  /^(?:keys?|auth|authentication|sig|signature|sid|cookie|salt|pat|pass|pw|otp|tokens|secrets|passwords)$|sess(?:ion)?(?:id)?$/;
const SECRET_KEY_KIND =
  /^(?:api|access|secret|private|priv|auth|app|application|master|account|licen[cs]e|signing|encryption|decryption|crypto|shared|preshared|client|consumer|session|ssh|deploy|service|role|subscription|admin|root|webhook|hmac|jwt|aes|storage|functions?|unseal|recovery|write|server)$/;
const OPEN_KIND =
  /^(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|row|routing|host|restore|lookup|index|unique|next|page|continuation|pagination|pad|eos|bos|unk|cancellation|unexpected|gpg|websocket|commit|method|function)$/;
const SAME_VALUE =
  /^(?:\d+|v\d|value|val|base|b64|base64|hex|raw|plain|text|string|str|data|old|new|prod|production|dev|staging|test|live|confirmation|confirm|pem|json|header)$/;
const ABOUT_THE_VALUE =
  /^(?:ids?|file|path|dir|name|url|uri|endpoint|count|type|length|len|size|limit|ttl|expiry|expires|at|arn|ref|version|fingerprint|digest|hash|sha|checksum|prefix|algorithm|sock|uuid|stdin|ts|js|py|go|rs|rb|java|tsx)$/;

export function secrecyOf(name: string): Secrecy | undefined {
  if (!SECRET_WORD.test(name)) return undefined;
  const words = name
    .replace(/([a-z])([A-Z\d])|([A-Z])([A-Z][a-z]|\d)/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  while (words.length > 1 && SAME_VALUE.test(words.at(-1) ?? "")) words.pop();
  const [last = "", before = ""] = words.toReversed();
  if (before === "no") return undefined;
  if (OPEN_KIND.test(before) && /^(?:keys?|token|signature)$/.test(last)) return undefined;
  if (PASSWORD.test(last) || (last === "phrase" && /^(?:pass|seed|secret)$/.test(before))) return "password";
  if (/^(?:pass|pw|pin)$/.test(last) && before && name === name.toUpperCase()) return "password";
  if (/^(?:pass|pw)$/.test(last) && /^(?:db|user|admin|root|smtp|mail|auth|proxy|ftp|ssh|key)$/.test(before))
    return "password";
  if (TOKEN.test(last) || (last === "key" && SECRET_KEY_KIND.test(before))) return "token";
  if (HINT.test(last) || (last === "id" && /^(?:session|secret)$/.test(before))) return "hint";
  if (ABOUT_THE_VALUE.test(last) || words[0] === "test") return undefined;
  const within = words.some((word, at) => PASSWORD.test(word) || TOKEN.test(word) || TOKEN.test(word + words[at + 1]));
  return within ? "hint" : undefined;
}
