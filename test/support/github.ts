// A stand-in for the parts of GitHub's REST API that the Action calls. Its replies have the documented keys that we read.
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const TOKEN = "token-of-the-job";
export const REPOSITORY = "shop/till";

const ROLES = { ada: "admin", lee: "write", tri: "triage", "helper[bot]": "write" };
export const user = (login) => ({
  login,
  id: Object.keys(ROLES).indexOf(login) + 1,
  type: login.endsWith("[bot]") ? "Bot" : "User",
});

/** A time, as GitHub writes it. */
export const at = (minute) => `2026-03-01T10:${String(minute).padStart(2, "0")}:00Z`;

/** `refused` matches the paths for which the job's token has no permission. */
export async function github({ reviews = [], events = [], runs = [], refused = /^$/ } = {}) {
  const posted = [];
  const answer = (method, path, query) => {
    const size = Number(query.get("per_page") ?? 30);
    const page = (items) => items.slice((Number(query.get("page") ?? 1) - 1) * size).slice(0, size);
    const login = /^collaborators\/(.*)\/permission$/.exec(path)?.[1];
    if (refused.test(path)) return [403, { message: "Resource not accessible by integration" }];
    if (method === "POST" && /^actions\/runs\/\d+\/rerun$/.test(path)) return [201, posted.push(path) && {}];
    if (path === "pulls/7/reviews") return [200, page(reviews)];
    if (path === "issues/7/events") return [200, page(events)];
    if (login) {
      const role_name = ROLES[login] ?? "read";
      return [200, { permission: role_name === "triage" ? "read" : role_name, role_name, user: user(login) }];
    }
    if (!/^actions\/(workflows\/counterfoil.yml\/)?runs$/.test(path)) return [404, { message: "Not Found" }];
    const matching = runs.filter(({ head_sha }) => head_sha === (query.get("head_sha") ?? head_sha)).toReversed();
    return [200, { total_count: matching.length, workflow_runs: page(matching) }];
  };
  const server = createServer(({ method, url, headers }, reply) => {
    const { pathname, searchParams } = new URL(url, "http://localhost");
    const path = decodeURIComponent(pathname).replace(`/repos/${REPOSITORY}/`, "");
    const [status, body] =
      headers.authorization === `Bearer ${TOKEN}`
        ? answer(method, path, searchParams)
        : [401, { message: "Bad credentials" }];
    reply.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, posted };
}
