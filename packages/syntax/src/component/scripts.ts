// Where the code of a Vue or Svelte component lies. A script holds raw text, so no more of HTML need be understood.
export interface Script {
  start: number;
  end: number;
  attributes: string;
}

const SCRIPT =
  /<!--.*?-->|<svelte:head>.*?<\/svelte:head>|(<script(\s(?:[^>"']|"[^"]*"|'[^']*')*)?>)(.*?)<\/script\s*>/gs;
const IS_NO_CODE =
  /(^|\s)(src=|type=["']?(?!module|text\/(java|type)script)\w)|lang=["']?(?![jt]sx?\b|(java|type)script)\w/;

export function scriptsIn(text: string): Script[] {
  return [...text.matchAll(SCRIPT)].flatMap(({ index, 1: tag, 2: attributes = "", 3: code = "" }) => {
    if (!tag || tag.endsWith("/>") || IS_NO_CODE.test(attributes)) return [];
    return { start: index + tag.length, end: index + tag.length + code.length, attributes };
  });
}

export function aroundScripts(text: string): { start: number; end: number }[] {
  const scripts = scriptsIn(text);
  return [...scripts, undefined].map((next, at) => ({
    start: scripts[at - 1]?.end ?? 0,
    end: next?.start ?? text.length,
  }));
}

/** The text with all but its scripts blanked out. */
export function onlyScripts(text: string): string {
  const blank = (markup: string) => markup.replace(/[^\n]/g, " ");
  let code = "";
  for (const { start, end } of scriptsIn(text)) code += blank(text.slice(code.length, start)) + text.slice(start, end);
  return code + blank(text.slice(code.length));
}
