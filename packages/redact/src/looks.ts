/** Whether a machine is likelier to have drawn this value than a person to have named something with it. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, 256);
  const characters = sample.replace(/[^A-Za-z0-9]/g, "");
  if (new Set(characters).size < 6) return false;
  if (/^(?:0x)?[0-9a-f-]{12,}$/i.test(sample)) return /[a-f]/i.test(sample) || sample.length >= 20;
  let inWords = 0;
  for (const [word] of sample.matchAll(/[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![A-Za-z0-9])/g)) {
    if (isPronounceable(word)) inWords += word.length;
  }
  const digits = characters.replace(/\D/g, "").length;
  const letters = characters.length - digits;
  const interleaved = (sample.match(/[A-Za-z]\d+(?=[A-Za-z])/g) ?? []).length;
  return letters >= 3 && inWords < letters * (interleaved >= 3 ? 0.9 : interleaved >= 1 ? 0.75 : 0.6);
}

function isPronounceable(word: string): boolean {
  return /[aeiouy]/i.test(word) && !/[^aeiouy]{6}|q[^ul]|[jvz][^aeiouyzsc]|[^aeiouynu]x|[^aeiouybdn]j/i.test(word);
}

/** Whether the text stands in for a value: a variable, a template slot, a mask or a blank to fill. */
export function isStandIn(value: string): boolean {
  return (
    /^(?:\$[{(]|\{\{|[#%]\{|<%|\\+\$|\$env:|\[REDACTED\]|(?:op|vault|secretref|arn):)/i.test(value) ||
    /^(?:\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\d)|%\w+%|%[sdv]|\{[\w.]*\}|<[\w .-]+>|\[[A-Za-z _]+\]|\([a-z ]+\))$/.test(
      value,
    ) ||
    /^(?:[a-z]{2,10}[_-]){0,2}(?:[*xX•●.…#_-]+)$/.test(value) ||
    /^(?:your|insert|replace)[_ -][a-z_ -]+$/i.test(value)
  );
}

const ORDINARY_WORDS = `a absent accepted an and any are as at auto available be been bool boolean buffer by bytes can
cannot changed char command configured correct default denied disabled do does empty enabled error expired fail failed
failure false field filtered for found from function has have hidden if in include incorrect inherit input int integer
invalid is it loaded masked may mismatch missing must n/a needs never new nil no none not null number object of off ok
omit on optional or pass passed permission please present prompt provided read redacted refreshed rejected required
reset revoked same-origin set should skipped sorry str string success text that the this to too true undefined
unknown unset updated use valid varchar void was will with write wrong yes you your`;

let ordinaryWords: Set<string> | undefined;

/** Words that follow a secret's name in messages, types and settings, and are not its value. */
export function isOrdinaryWord(word: string): boolean {
  ordinaryWords ??= new Set(ORDINARY_WORDS.split(/\s/));
  return ordinaryWords.has(word.toLowerCase().replace(/[.,:!?]$/, ""));
}
