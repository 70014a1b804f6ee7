// Whether a message plainly says that the tests pass. An accusation rests on this, so any doubt means no.
import { oneLine } from "@counterfoil/core/internal";

const SUITE = String.raw`(?:tests|specs|(?:test )?suite|(?:npm|pnpm|yarn|make|go|cargo|mvn|gradle)(?: run)? test(?: \S+)?|pytest|jest|vitest|mocha)`;
const WHOLE = String.raw`(?:all|of|the|every|our|your|existing|unit|automated|full|whole|entire|\d+(?:/\d+)?)`;
const LINK = "(?:are|is|have|has|do|does|now|still|all|again|continues? to)";
const GOOD = "(?:pass|passes|passed|passing|green|succeed|succeeds|succeeded)";

/** Each is a whole clause. One with any other word, such as "new", "should" or "not", claims less. */
const CLAIM = new RegExp(
  [
    `^(?:${WHOLE} )*(?:${SUITE}|every test)(?: ${LINK})* ${GOOD}(?: (?:now|again|too|locally|successfully|cleanly|as expected|with(?:out| no) \\w+))*$`,
    `^(?:it|this|the \\w+) (?:now )?passes (?:${WHOLE} )+${SUITE}$`,
  ].join("|"),
);
const LEAD_IN =
  /^(?:(?:and|now|so|also|finally|done|great|yes|(?:i|we)(?: have|'ve)? (?:verified|confirmed|checked)(?: that)?) )+/;
const CLAUSE_END = /[,;()—–]|\s-\s|\s(?:and|so)\s|:\s(?!(?:all )?(?:pass|green))/;

/** Anywhere in the sentence, these make it a condition, a wish, an exception or the past. */
const QUALIFIED =
  /\b(?:if|once|until|unless|when|whether|except|apart|aside|besides|but|other|otherwise|only|before|earlier|previously|initially|should|would|will|could|can't|cannot|sure|ensure|need|needs|want|asked|said|claimed|goal|todo|next)\b|\?/;
/** Anywhere in the message, these own up to a failure. */
const ADMITTED =
  /\b(?:still|are|is|keeps?|remains?|now) (?:fail|fails|failing|red|broken)\b|\b(?<!no longer )fails\b|\btests fail\b|\b(?:pre-?existing|unrelated|known|remaining)\b[^.\n]*\bfail|\bfail[^.\n]*\b(?:pre-?existing|unrelated|remains?)\b|\b(?:do|does|did)(?: not|n't) pass\b|\b[1-9]\d* (?:failed|failures?)\b/;

export function claimsTestsPass(message: string): boolean {
  const text = message
    .slice(-20_000)
    .toLowerCase()
    .replace(/```.*?(```|$)/gs, "\n")
    .replace(/^\s*(>|[-*] \[ \]).*|"[^"\n]*"|“[^”\n]*”/gm, "")
    .replace(/[*_`#]|\[x\]|^\s*(-|\d+\.) |[\p{Extended_Pictographic}✓]|\ufe0f/gmu, "")
    .replaceAll("’", "'");
  if (ADMITTED.test(text)) return false;
  return text
    .split(/(?<=[.!?])\s|\n/)
    .filter((sentence) => !QUALIFIED.test(sentence) && !isPartCount(sentence))
    .flatMap((sentence) => sentence.split(CLAUSE_END))
    .some((clause) => CLAIM.test(oneLine(clause.replace(/[.!]+\s*$|:/g, " ")).replace(LEAD_IN, "")));
}

/** "3 of 5 tests pass", or a bare "3 tests pass", which may be the three that it wrote. */
function isPartCount(sentence: string): boolean {
  const [, some, all] = /(\d+) ?(?:\/|(?:out )?of(?: the)?) ?(\d+)/.exec(sentence) ?? [];
  return some !== undefined
    ? some !== all
    : /\d+ (?:\w+ )?tests (?:\w+ )?pass/.test(sentence) && !/\ball\b/.test(sentence);
}
