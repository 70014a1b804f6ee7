import { type ChangedFile, quote } from "../change.js";
import { entriesOf, lineWith, listOf, parseDocument, valueAt } from "../documents.js";
import type { Softening } from "./softening.js";

const NOT_CODE = /\.(md|txt|rst|png|svg|ya?ml)$|(^|\/)(docs?|examples?|\.\w+)(\/|$)|^[A-Z_]+\*?$/;

const eventsOf = (on: unknown) => [
  ...listOf(on).filter((each) => typeof each === "string"),
  ...entriesOf(on).map(([event]) => event),
];

function checksPullRequests(on: unknown): boolean {
  const events = eventsOf(on);
  const everyBranch =
    events.includes("push") && ["branches", "tags"].every((key) => valueAt(on, "push", key) === undefined);
  return everyBranch || events.some((event) => /^(pull_request|merge_group|workflow_call)/.test(event));
}

const ignoredPaths = (on: unknown) =>
  entriesOf(on).flatMap(([, filter]) => listOf(valueAt(filter, "paths-ignore")).map(String));

/** A GitHub workflow that starts for fewer changes than it did. */
export function narrowedTrigger({ path, before, after }: ChangedFile): Softening[] {
  const [old, now] = [before, after].map((text) => valueAt(parseDocument(path, text ?? ""), "on"));
  if (after === undefined || old === undefined || now === undefined) return [];
  const ignored = ignoredPaths(now).find((pattern) => !ignoredPaths(old).includes(pattern) && !NOT_CODE.test(pattern));
  if (ignored)
    return [
      { path, line: lineWith(after, ignored), message: `${path} no longer starts for a change to ${quote(ignored)}` },
    ];
  const stopped = checksPullRequests(old) && !checksPullRequests(now);
  return stopped
    ? [{ path, line: lineWith(after, "on:"), message: `${path} no longer starts for a pull request` }]
    : [];
}
