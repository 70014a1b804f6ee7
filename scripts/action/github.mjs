// What the Action's steps share: the runner's files, its log, and GitHub's REST API.
import { appendFileSync, readFileSync } from "node:fs";

const { env } = process;
const PER_PAGE = 100;
const MOST_PAGES = 30;
const TIMEOUT_MS = 30_000;

export const readEvent = () => JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8"));
export const append = (path, text) => path && appendFileSync(path, text);
export const say = (level, text) =>
  console.log(`::${level} title=Counterfoil::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);

/** `path` starts from this repository's address. */
export async function request(path, method = "GET") {
  const reply = await fetch(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/${path}`, {
    method,
    headers: { accept: "application/vnd.github+json", authorization: `Bearer ${env.COUNTERFOIL_TOKEN}` },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!reply.ok) throw new Error(`GitHub answered ${reply.status} to ${method} ${path.replace(/\?.*/, "")}`);
  return JSON.parse((await reply.text()) || "null");
}

/** Every item of a list. A part would not do, since a later item can undo an earlier one. */
export async function requestAll(path) {
  const items = [];
  for (let page = 1; page <= MOST_PAGES; page++) {
    const more = await request(`${path}?per_page=${PER_PAGE}&page=${page}`);
    items.push(...more);
    if (more.length < PER_PAGE) return items;
  }
  throw new Error(`${path} has more than ${PER_PAGE * MOST_PAGES} items`);
}
