// What a GitHub event asks of a check: the two commits, and whether its findings have been accepted already.

/** These run with the repository's secrets on behalf of people who may not write to it. */
const PRIVILEGED = ["pull_request_target", "workflow_run", "issue_comment"];

export function planCheck(name, event, base) {
  if (PRIVILEGED.includes(name)) {
    return { refusal: `on ${name}, a fork's tests would run with your secrets; use the pull_request event` };
  }
  const { pull_request: request, merge_group: group } = event;
  if (request) return { base: base || request.base.sha, head: request.head.sha, isPullRequest: true };
  if (group) return { base: base || group.base_sha, head: group.head_sha, isQueued: true };
  const before = name === "push" && /[^0]/.test(event.before ?? "") && !event.forced ? event.before : undefined;
  const trunk = event.repository?.default_branch;
  const isOnTrunk = event.ref === `refs/heads/${trunk}` || event.ref === trunk;
  const chosen = base || (isOnTrunk ? before : trunk && `origin/${trunk}`);
  return chosen
    ? { base: chosen, head: "HEAD" }
    : { refusal: `this ${name} event names no base; set the input "base"` };
}
