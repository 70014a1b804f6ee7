/** Python's `fnmatchcase`, where `*` and `?` also match `/`. It returns to the last `*` only, so it cannot blow up. */
export function fnmatch(name: string, pattern: string): boolean {
  const characters = [...name];
  const tokens = pattern.match(/\[(?:!|(?!!))[\s\S][^\]]*\]|[\s\S]/gu) ?? [];
  let [at, next, star, starAt] = [0, 0, -1, 0];
  while (at < characters.length) {
    const token = tokens[next];
    if (token === "*") [star, starAt] = [next++, at];
    else if (token !== undefined && accepts(token, characters[at] ?? "")) [at, next] = [at + 1, next + 1];
    else if (star < 0) return false;
    else [at, next] = [++starAt, star + 1];
  }
  return tokens.slice(next).every((token) => token === "*");
}

function accepts(token: string, character: string): boolean {
  if (token.length < 3) return token === "?" || token === character;
  const negated = token[1] === "!";
  const point = (text: string) => text.codePointAt(0) ?? 0;
  const members = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  const isMember = members.some(
    ([, low = "", high = low]) => point(low) <= point(character) && point(character) <= point(high),
  );
  return isMember !== negated;
}
