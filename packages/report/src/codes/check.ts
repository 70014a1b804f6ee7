import { findingCodes } from "@counterfoil/check";
import { type CodeTable, NO_ACTION, table } from "./model.js";

/** `check` keeps these beside its rules, since it prints each remedy with its finding. */
function checkFindings(): CodeTable {
  const entries = Object.entries(findingCodes()).map(([code, { meaning, remedy, final }]) => ({
    code,
    meaning,
    remedy: remedy || NO_ACTION,
    acceptable: !final && remedy !== "",
  }));
  return { source: "check", kind: "finding", entries };
}

export const checkTables = (): CodeTable[] => [
  checkFindings(),
  table("check", "limitation", {
    no_tests_run: [
      "No test was run, so only the scope and the text of the change were judged.",
      "Drop --scope-only, or give a test command after --.",
    ],
    no_scope: [
      "No path was declared or denied, so the change was free to touch any file.",
      "To limit it, use --declare or --deny.",
    ],
    ignored_files_unobserved: [
      "Untracked files that git ignores, and installed dependencies, do not count as part of the change.",
      "To watch those files too, use counterfoil run.",
    ],
    config_not_in_force: [
      "The change adds or edits counterfoil.json. A check reads that file from the base, so that a change cannot loosen its own rules.",
      "Merge the file into the default branch, and push it. Until then, pass the settings as flags.",
    ],
    unstaged_unobserved: ["Only what is staged was judged.", "Drop --staged to judge the working tree."],
    exit_code_only: [
      "The test command gave no result for each test, so a removed or skipped test would not show.",
      "Have the command print TAP, or write JUnit XML and name it with --junit.",
    ],
    exit_code_unexplained: [
      "The test command failed. Accepted failures may not be the only cause.",
      "Read the command's output in the receipt.",
    ],
    baseline_incomplete: [
      "The test run on the base may have stopped early, so a removed test might not show.",
      "Fix what stops the tests on the base.",
    ],
    results_cached: [
      "The base's test results came from the cache. Every result that a finding depends on was run again.",
      "Pass --fresh to use no cached result.",
    ],
    tests_ran_once: [
      "A test that passed before and after the change ran once on each side, so it could still be flaky.",
    ],
    packages_unaffected: ["In a workspace, the packages that the change cannot affect were tested on the head only."],
    tests_selected: ["On the two mixed trees, only the changed test files ran."],
    fixed_by_loading: [
      "Without the fix, some fixed tests could not load, build or finish, so their assertions were never seen to fail.",
      "Check that those tests assert the new behaviour.",
    ],
    submodules_pinned: [
      "Each submodule held its pinned commit and any uncommitted edits. One that is not checked out was empty.",
      "If the tests need a submodule, run git submodule update --init.",
    ],
    experiments_not_run: [
      "No mutant was tried, so weakened and hollow tests could not be found. The message says why.",
      "Use a runner that names the file of each test, on a machine that has a sandbox.",
    ],
    experiments_cut_short: [
      "The time for mutants ran out. An edited test that was not decided by then is test_undecided.",
      "Run the check again, which goes on from there, or give more time with --mutate SECONDS.",
    ],
    behaviour_sampled: [
      "The old and the new code were compared on some inputs, and may differ on others. The message names the changed functions that no input reached.",
      "Add a test that calls those functions.",
    ],
    behaviour_not_compared: [
      "The old and the new code were not called with other inputs, since that would not have been safe. The message says why.",
      "Check without --allow-write and --allow-services, on a machine that allows user namespaces.",
    ],
    no_grammar: [
      "Some changed files are in a language that Counterfoil cannot parse, so it did not look for cut corners in them.",
      "Review those files yourself.",
    ],
    source_unparsed: [
      "Some changed files have syntax that did not parse, so a cut corner there could be missed.",
      "Review those files yourself.",
    ],
    change_unread: [
      "Some changed files were not read, because they are too large, or were not there for proposal check.",
      "Review those files yourself, or split the change.",
    ],
  }),
  table("accept, replay and the MCP tools that run tests", "error", {
    no_check: ["The receipts folder holds no check, or its last check does not verify.", "Run counterfoil check."],
    unknown_finding: [
      "The last check has no finding with that id. An id changes when the lines behind its finding do.",
      "Take the id from the output of the last check.",
    ],
    not_acceptable: [
      "The finding is a failing test, an edit outside the scope, or a test run that did not finish.",
      "Fix its cause.",
    ],
    turn_open: [
      "An agent is at work in this folder, so an acceptance could be the agent's own.",
      "Wait until the agent stops. If you interrupted it, send it another prompt or end its session.",
    ],
    not_replayable: [
      "The finding rests on no run of a test, or its mutant cannot be tried. The message says which.",
      "Read the finding's lines, or check again.",
    ],
    no_reach: ["The tests could not be watched. The message says why.", "Remove that cause, and ask again."],
  }),
  table("any command that runs tests", "limitation", {
    unconfined: [
      "This machine has no sandbox, so the tests ran with your rights, and could write outside their copy of the project.",
      "Allow user namespaces, or install perl on a kernel that has Landlock.",
    ],
    ran_in_copy: [
      "This machine allows no overlay, so the tests ran in a copy of the project, at another path. That is slower.",
      "On Linux, allow user namespaces.",
    ],
    confinement_partial: [
      "Writes were confined, but the command could still read your files and use Unix sockets, such as Docker's.",
      "For code that you do not trust, use a separate machine.",
    ],
    network_open: ["The command was confined, but could use the network.", "Pass --no-network."],
    dependencies_borrowed: [
      "Every run used the dependencies that are installed now, so a change of dependencies was not tested.",
      "To test such a change, install them in each run, as with --setup 'npm ci'.",
    ],
    tests_not_isolated: [
      "The code under test ran in the same process as the tests, so it could have forged their results.",
      "Read the change if you do not trust its author.",
    ],
    process_escaped: [
      "A process that the command started could not be stopped, and may still change files.",
      "Stop the process. With --confine, no process outlives the command.",
    ],
  }),
];
