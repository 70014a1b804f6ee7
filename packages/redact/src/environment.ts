import { isOrdinaryWord } from "./looks.js";
import { secrecyOf } from "./names.js";
import type { Finder } from "./spans.js";
import { isSecret } from "./values.js";

/** Masking every occurrence of anything shorter would shred ordinary text. */
const SHORTEST = 6;

/** Finds the values of secret-named variables, and passwords in any variable's URL, plain or encoded. */
export function environmentValues(env: Record<string, string | undefined>): Finder {
  const values = new Set<string>();
  for (const [name, value] of Object.entries(env)) {
    for (const secret of secretsOf(name, value?.trim() ?? "")) for (const form of formsOf(secret)) values.add(form);
  }
  return function* (text) {
    for (const value of values) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
        yield [at, at + value.length];
      }
    }
  };
}

function secretsOf(name: string, value: string): string[] {
  if (value.length < SHORTEST || name === "PWD" || name === "OLDPWD") return [];
  const inUrl = value.includes("@") ? /:\/\/[^\s/:@]{0,256}:([^\s/]{8,512})@/.exec(value)?.[1] : undefined;
  if (inUrl) return [inUrl];
  if (/WEBHOOK|_DSN$/.test(name) && value.length >= 32) return [value];
  const secrecy = secrecyOf(name);
  if (!secrecy || isOrdinaryWord(value)) return [];
  // Text needs a random value after a mere hint; a variable named STRIPE_KEY is taken at its word.
  const isHinted =
    secrecy === "hint" &&
    (/[_-](?:KEY|PAT|AUTH|SALT|COOKIE)$|SECRET_|TOKEN_|PASSWORD_/i.test(name) ? value.length >= 12 : false);
  if (
    secrecy === "hint" &&
    !isHinted &&
    (/^(?:XDG|TERM|ITERM|DBUS|DESKTOP)_/.test(name) || !isSecret(value, "hint", "firm"))
  )
    return [];
  if (!/\s/.test(value) && !isSecret(value, "password", "firm")) return [];
  const lines = value.split(/\r?\n/).map((line) => line.trim());
  return [value, ...lines.filter((line) => line.length >= 16 && !line.startsWith("-----"))];
}

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // In longer base64 text a value has three spellings, by where it starts; its edges mix with their neighbours.
  const base64 = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - ((bytes.length - skip) % 3)));
  const encoded = [...base64, bytes.toString("base64"), bytes.toString("hex")].filter((form) => form.length >= 12);
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed()), ...encoded];
}
