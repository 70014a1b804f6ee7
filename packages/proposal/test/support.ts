export const envelopeOf = (overrides = {}) => ({
  job_id: "job-0001",
  task: "Make it work.",
  allowlist: ["a.txt"],
  test_command: "true",
  ...overrides,
});

export const proposalOf = (envelope, patch, files, overrides = {}) => ({
  job_id: envelope.job_id,
  status: "proposal",
  files,
  test_command: envelope.test_command,
  patch,
  notes: "",
  ...overrides,
});

export const edit = (path, from = "old", to = "new") => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
export const add = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+new\n`;
export const remove = (path) => `--- a/${path}\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n`;
export const codes = ({ findings }) => findings.map(({ code }) => code);
