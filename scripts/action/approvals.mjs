// A step of its own, so that no process above the tests holds the token: who has approved which commit?
import { append, readEvent, request, requestAll, say } from "./github.mjs";

const { env } = process;
const event = readEvent();
const pull = event.pull_request;

/** Whatever cannot be read approves nothing. */
const orNone = (work) =>
  work.catch((error) => {
    const advice = "The job needs read permission for pull-requests and actions";
    say("warning", `some approvals may not count: ${error.message}. ${advice}`);
    return [];
  });

/** Each person's latest review decides, and a comment changes nothing. */
async function byReviews(since) {
  const reviews = (await requestAll(`pulls/${pull.number}/reviews`)).filter(
    ({ state }) => !/^(COMMENTED|PENDING)$/.test(state),
  );
  return [...new Map(reviews.map((review) => [review.user?.login, review])).values()]
    .filter(({ state, commit_id, submitted_at }) => state === "APPROVED" && commit_id && submitted_at > since)
    .map(({ user, commit_id, submitted_at }) => ({ user, how: "a review", commit: commit_id, at: submitted_at }));
}

/** A label names no commit. It is about the last one that a workflow had run on, which GitHub dates itself. */
async function byEarlierLabel(history, since) {
  const last = history.findLast(
    ({ event, label }) => /^(un)?labeled$/.test(event) && label?.name === env.COUNTERFOIL_LABEL,
  );
  if (last?.event !== "labeled" || last.created_at <= since) return [];
  const query = new URLSearchParams({
    event: "pull_request",
    branch: pull.head.ref,
    created: `<${last.created_at}`,
    per_page: 100,
  });
  const [seen] = (await request(`actions/runs?${query}`)).workflow_runs
    .filter(
      ({ head_repository, created_at }) => head_repository?.id === pull.head.repo?.id && created_at < last.created_at,
    )
    .sort((a, b) => b.created_at.localeCompare(a.created_at));
  return seen ? [{ user: last.actor, how: "the label", commit: seen.head_sha, at: last.created_at }] : [];
}

async function byHistory() {
  const history = await requestAll(`issues/${pull.number}/events`);
  // Against another base, the same commit is another change.
  const since = history.findLast(({ event }) => event === "base_ref_changed")?.created_at ?? "";
  const found = await Promise.all([
    orNone(byReviews(since)),
    isLabelling ? [] : orNone(byEarlierLabel(history, since)),
  ]);
  return found.flat().sort((a, b) => b.at.localeCompare(a.at));
}

async function vetted({ user, how, commit }) {
  const access = user?.type === "User" && (await request(`collaborators/${encodeURIComponent(user.login)}/permission`));
  if (/^(admin|write)$/.test(access?.permission))
    return [{ by: user.login, how, commit, isAuthor: user.id === pull.user.id }];
  say("notice", `${how} by ${user?.login} accepts nothing, since it is not from a person with write access`);
  return [];
}

const isLabelling = event.action === "labeled" && event.label?.name === env.COUNTERFOIL_LABEL;
if (pull) {
  const now = isLabelling ? [{ user: event.sender, how: "the label", commit: pull.head.sha }] : [];
  const approvals = await Promise.all([...now, ...(await orNone(byHistory()))].map((each) => orNone(vetted(each))));
  append(env.GITHUB_OUTPUT, `list=${JSON.stringify(approvals.flat())}\n`);
}
