// A run that a review starts gets a status of its own, and the pull request's failed one would stay. So a review has
// that run made again. This step runs none of the pull request's code, which is why it may have the right to.
import { setTimeout } from "node:timers/promises";
import { readEvent, request, say } from "./github.mjs";

const POLL_MS = 5000;
const { action, review, pull_request: pull } = readEvent();

async function rerun() {
  const query = new URLSearchParams({ event: "pull_request", head_sha: pull.head.sha, per_page: 1 });
  const path = `actions/workflows/${encodeURIComponent(process.env.COUNTERFOIL_RERUN)}/runs?${query}`;
  const newest = async () => (await request(path)).workflow_runs[0];
  let run = await newest();
  // One that is under way has read the approvals already.
  for (; run && run.status !== "completed"; run = await newest()) await setTimeout(POLL_MS);
  const isApproval = action === "submitted" && /^approved$/i.test(review.state);
  if (!run || isApproval === (run.conclusion === "success")) return;
  await request(`actions/runs/${run.id}/rerun`, "POST");
  say("notice", "the check runs again, with this review");
}

if (review && !(action === "submitted" && /^commented$/i.test(review.state))) {
  // On a pull request from a fork, GitHub gives every job a token that can only read.
  await rerun().catch(({ message }) =>
    say("warning", `re-run the check by hand, so that this review counts: ${message}`),
  );
}
