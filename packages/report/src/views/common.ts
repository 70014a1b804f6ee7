import type { View } from "../model.js";
import { defineView } from "./kind-view.js";

export const commonView = defineView<Partial<View> & { task?: unknown }>({
  kind: "any",
  // With no way to tell attempts at one task apart, no receipt supersedes another.
  task: (receipt) => JSON.stringify(receipt),
  view: ({ task, status, detail = "", findings = [], limitations = [] }) => ({
    title: typeof task === "string" ? task : "",
    status: status === "pass" || status === "fail" ? status : "unverified",
    detail,
    findings,
    limitations,
  }),
});
