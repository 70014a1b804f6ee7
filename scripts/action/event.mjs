// What a GitHub event asks of a check: the two commits, and whether REVIEW findings fail it.

/** These run with the repository's secrets on behalf of people who may not write to it. */
const PRIVILEGED = ["pull_request_target", "workflow_run", "issue_comment"];

export function planCheck(name, event, { label, base }) {
  if (PRIVILEGED.includes(name)) {
    return { refusal: `on ${name}, a fork's tests would run with your secrets; use the pull_request event` };
  }
  const { pull_request: request, merge_group: group, sender } = event;
  if (request) {
    // Only the act of labelling counts, and its event names one commit. A label that stays on accepts no later one.
    const isAccepted = event.action === "labeled" && event.label?.name === label && sender?.type !== "Bot";
    const accepted = isAccepted ? `${sender?.login} accepted the REVIEW findings of ${request.head.sha}` : undefined;
    return { base: base || request.base.sha, head: request.head.sha, accepted, label };
  }
  if (group) {
    const accepted = "In the merge queue REVIEW findings do not fail: each pull request has passed its own check";
    return { base: base || group.base_sha, head: group.head_sha, accepted };
  }
  const before = name === "push" && /[^0]/.test(event.before ?? "") && !event.forced ? event.before : undefined;
  const trunk = event.repository?.default_branch;
  const isOnTrunk = event.ref === `refs/heads/${trunk}` || event.ref === trunk;
  const chosen = base || (isOnTrunk ? before : trunk && `origin/${trunk}`);
  return chosen
    ? { base: chosen, head: "HEAD" }
    : { refusal: `this ${name} event names no base; set the input "base"` };
}
