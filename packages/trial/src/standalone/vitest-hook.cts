// Preloaded into each Node in a trial, so that vitest gains our reporter however it was started.
const { writeFileSync } = require("node:fs") as typeof import("node:fs");

const reports = process.env.COUNTERFOIL_REPORTS;
if (reports && /\/vitest(\.mjs)?$/.test(process.argv[1] ?? "")) {
  const report = `${reports}/vitest-${process.pid}.json`;
  // If it stays empty, the run was cut short.
  writeFileSync(report, "");
  process.env.COUNTERFOIL_VITEST_REPORT = report;
  // A runner that one of the tests starts is not part of the suite.
  delete process.env.COUNTERFOIL_REPORTS;
  const visible = process.argv.some((each) => /^--reporter(=|$)/.test(each)) ? [] : ["--reporter=default"];
  const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
  process.argv.splice(end, 0, ...visible, `--reporter=${__dirname}/vitest-reporter.mjs`);
}
