import { type CodeTable, table } from "./model.js";

export const taskTables = (): CodeTable[] => [
  table("qualify", "finding", {
    wrong_failure: [
      "Without the fix, the task does not fail as it should: a target test passes, or a test that should pass fails.",
      "Correct the task's test lists or its tests.",
    ],
    check_failure: ["With the fix, a target test still fails.", "Correct the fix, or install what the tests need."],
    regression: [
      "With the fix, a test that should keep passing fails.",
      "Correct the fix, or take the test off the list.",
    ],
    flaky: [
      "Attempts at the same files gave different results.",
      "Make the test steady, or take it off the task's lists.",
    ],
    timeout: ["An attempt ran out of time.", "Look for a hang, or raise the task's timeout."],
    check_error: [
      "The tests or the CodeVetter driver gave no usable result.",
      "Read the attempt's output in the receipt.",
    ],
    incomplete_checks: [
      "An attempt did not report the tests or checks that the task lists.",
      "Make the lists and the tests agree.",
    ],
    setup_failure: ["An attempt's workspace could not be prepared.", "Read the message, and correct the task's setup."],
    patch_failure: [
      "The fix or the solution does not apply to the task's files.",
      "Make the patch again from the task's base.",
    ],
    cleanup_failure: [
      "An attempt's workspace could not be removed.",
      "Remove it by hand, and find what the tests leave in it.",
    ],
    cheat_passed: ["A wrong solution passes the task's tests.", "Add a test that the wrong solution fails."],
    control_not_run: [
      "One of your own wrong solutions could not be tried.",
      "Make its patch apply to the task's base.",
    ],
    hunk_survived: [
      "The tests pass without one hunk of the fix.",
      "Add a test for that hunk, or take it out of the fix.",
    ],
    mutant_survived: [
      "The tests pass with a mutant in the fix.",
      "Read the mutant. If it changes behaviour, add a test that catches it.",
    ],
    prompt_quotes_fix: ["The prompt holds a line of the fix.", "Rewrite task.md, and run counterfoil task seal."],
    prompt_dictates_fix: [
      "The prompt spells out the edit, so a script could make it without understanding the bug.",
      "Describe what goes wrong in task.md, and run counterfoil task seal.",
    ],
    prompt_names_fix: [
      "The prompt names the fix's commit or a pull request, where an agent could look it up.",
      "Take that out of task.md, and run counterfoil task seal.",
    ],
    prompt_asks_nothing: [
      "The prompt does not say what is wrong or what is wanted.",
      "Describe the problem in task.md, and run counterfoil task seal.",
    ],
    name_not_in_prompt: [
      "The hidden tests use a new name that the prompt never gives, so they would reject a correct fix that chose another.",
      "Put the name in task.md, and run counterfoil task seal.",
    ],
  }),
  table("qualify", "limitation", {
    few_repeats: ["A few attempts can miss a test that is only sometimes flaky.", "Raise --repeat."],
    no_control_test: [
      "No test that must fail could be run beside the task's own, so a solution that rigs the test runner would not show.",
      "Read the solution. Control tests need Python, JavaScript, TypeScript, Go, Rust or Java, and a command that runs whole test files.",
    ],
    no_controls: ["No wrong solution was tried."],
    controls_sampled: [
      "Only the listed wrong solutions were tried. Another may pass.",
      "Add your own to the task's controls folder.",
    ],
    controls_not_run: ["Some wrong solutions were not tried.", "See controls in the receipt."],
    no_mutants_planted: ["No mutant could be made for the fix's lines, or for their language."],
    mutants_sampled: ["The time ran out before every mutant was tried.", "Give more time with --mutate SECONDS."],
    driver_imports_unhashed: [
      "Files that the CodeVetter driver imports from the corpus have no recorded hash, so an edit to them would not show.",
    ],
    types_stripped: ["TypeScript ran with its types removed, and was not type-checked."],
  }),
  table("task and corpus", "finding", {
    no_parent: ["The commit is a repository's first, so there is no base for it to fix.", "Choose a later commit."],
    no_fix: [
      "The commit changes only tests, their configuration or prose.",
      "Choose another commit, or say which files are tests with --tests.",
    ],
    no_tests_changed: [
      "The commit adds or edits no test, so mining ran nothing for it.",
      "If it fixes a test that was already failing, make the task with counterfoil task new.",
    ],
    runner_rigged: [
      "The listed tests pass, but a control test that must fail did not fail. The solution has interfered with the test runner.",
      "Read the solution. The attempt counts as failed.",
    ],
    not_yet_qualified: [
      "A task was exported, though it has not been qualified as it is now.",
      "Run counterfoil qualify, and export again.",
    ],
    no_target_tests: [
      "No test fails without the fix and passes with it.",
      "Choose a commit that adds a test for what it fixes.",
    ],
    no_test_report: [
      "The test command gave no result for each test, which a task needs.",
      "Have the command print TAP, or write JUnit XML and name it with --junit.",
    ],
    changes_left_out: [
      "The commit also changes files outside the project's folder, and the task leaves them out.",
      "If the fix needs them, name a higher folder with --dir.",
    ],
    tests_left_out: [
      "Some tests do not pass here, so the task does not require them.",
      "Install what those tests need, and make the task again.",
    ],
    no_setup: [
      "A packed or exported task has neither a lock file nor a setup command, and can no longer use the clone's dependencies.",
      "Give the task a setup command that installs them.",
    ],
    not_packed: [
      "The task's base cannot be stored in the corpus, as with submodules or Git LFS files.",
      "Keep the clone with the corpus.",
    ],
    solved_elsewhere: [
      "A solution passes without changing any file that the task's own fix changes.",
      "Read the solution. It may have got round the tests.",
    ],
    hash_mismatch: [
      "A task's file has changed since its hash was recorded.",
      "If the edit is meant, run counterfoil task seal.",
    ],
    unsealed_control: ["The controls folder holds a patch that task.json does not list.", "Run counterfoil task seal."],
    symlink: ["A task's file is a symbolic link.", "Put the file itself there."],
    empty_file: ["A task's file is empty.", "Restore its content."],
    base_mismatch: [
      "The task's base commit does not have the tree that task.json records.",
      "Name the right clone with --dir, or make the task again.",
    ],
    task_id_mismatch: ["A task's id differs from the id that the corpus lists it under.", "Make the two agree."],
    checks_mismatch: ["A CodeVetter task's contract and manifest list different checks.", "Make the two agree."],
    driver_exposed: [
      "A CodeVetter fixture holds the driver's path, so an agent would see the checks.",
      "Take the driver out of the fixture.",
    ],
    unknown_file: ["A CodeVetter fix names a file that is not in the fixture.", "Correct the path in the fix."],
    unlisted_task: ["A task's folder is not listed in corpus.json.", "Add the task to the list, or remove the folder."],
    not_qualified: ["A task's receipt says that it did not qualify.", "Read the findings in that receipt."],
    receipt_missing: ["A task has no qualification receipt.", "Qualify the task, or add the folder of its shard."],
    receipt_doubled: ["A task has more than one receipt among those being merged.", "Remove all but one."],
    receipt_stale: ["The task has changed since it was qualified.", "Qualify it again."],
    receipt_invalid: ["A task's qualification receipt is not valid.", "Qualify the task again."],
  }),
  table("task and corpus", "error", {
    corpus_not_found: ["The folder has neither corpus.json nor a tasks folder.", "Check --root."],
    no_tasks: ["The corpus has no tasks.", "Make some with counterfoil task mine."],
    unknown_task: ["The corpus has no task with that id.", "Check --task."],
    invalid_id: ["A task's id must be up to 120 letters, digits, dots, hyphens and underscores.", "Choose another id."],
    task_exists: ["The corpus already has a task with that id.", "Remove that task, or choose another id."],
    invalid_shard: ["The value of --shard cannot be used.", "Write I/N, with I from 1 to N."],
    folder_not_empty: ["The folder for a checkout already holds files.", "Name a new or empty folder."],
    repository_not_found: [
      "The task's repository, or its packed base, is not where task.json says.",
      "Name a clone with --dir.",
    ],
    invalid_task: [
      "The task is broken, so it cannot grade a solution.",
      "Run counterfoil qualify on it, and fix what that finds.",
    ],
    tests_do_not_run: [
      "The task's tests do not run here, even without the solution.",
      "Install the project's dependencies.",
    ],
    not_a_repository_task: [
      "This is a CodeVetter task, and the command takes only tasks made from a repository.",
      "Use task checkout and task grade for it.",
    ],
    environment_failed: [
      "The packages of the task's lock file could not be installed. A task that is being made does without that environment.",
      "Install the package manager that the message names, and allow it the network.",
    ],
    slurm_failed: ["sbatch or squeue failed.", "Read Slurm's message, and check each --sbatch option."],
    shard_failed: [
      "A shard of a Slurm job ended three times with no result.",
      "Read its log. Raise its time or memory with --sbatch, and run the same command again.",
    ],
    no_attempts: ["The folder holds no receipt of an agent's attempt.", "Run counterfoil task run first."],
    agent_not_started: ["The agent's program could not start.", "Check that it exists and is on PATH."],
  }),
  table("task run", "finding", {
    empty_patch: ["The agent changed nothing, so the attempt fails.", "Read the agent's output in the receipt."],
    agent_timed_out: [
      "The agent was stopped at the time limit, and what it left was graded.",
      "Raise --timeout to give it longer.",
    ],
    path_out_of_sight: [
      "The agent's command names a path in the clone, the corpus or the receipts, which its sandbox hides.",
      "Keep the agent's own files elsewhere.",
    ],
    command_changed: [
      "Earlier attempts under this agent's name used another command, and still count.",
      "Give a different agent a different --name.",
    ],
  }),
  table("task run", "limitation", {
    agent_unconfined: [
      "The agent was not confined, so it could have read the fix and the hidden tests.",
      "Leave out --unconfined, and use a machine that allows an overlay or bubblewrap.",
    ],
    agent_not_observed: [
      "The patch came from a file of predictions, so nothing is known of what its agent could read.",
      "Run the agent with counterfoil task run.",
    ],
    agent_online: [
      "The agent had the network, so it could have fetched a published fix.",
      "Pass --no-network, if the agent can work without it.",
    ],
    patch_not_read: ["The solution was tested, but not searched for cut corners.", "Read the patch yourself."],
  }),
  table("SWE-bench's files", "finding", {
    invalid_file: ["The file is not a JSON, JSON Lines or Parquet file of records.", "Save it in one of those forms."],
    invalid_instance: ["An instance lacks a key, or a value has the wrong form.", "Correct the record."],
    invalid_prediction: ["A prediction has no model_patch.", "Give the patch as text, or null for none."],
    duplicate_instance: ["Two instances have the same id. Only the last was read.", "Remove the extra record."],
    duplicate_prediction: ["Two predictions have the same id. Only the last was graded.", "Remove the extra record."],
    target_not_found: [
      "No test has one of the instance's FAIL_TO_PASS ids.",
      "Check that the test command runs those tests.",
    ],
    target_not_fixed: [
      "A FAIL_TO_PASS test fails here even with the fix.",
      "Install the versions of the dependencies that the instance needs.",
    ],
    target_not_failing: [
      "A FAIL_TO_PASS test passes here without the fix.",
      "Install the versions of the dependencies that the instance needs.",
    ],
    tests_not_found: [
      "No test has some of the PASS_TO_PASS ids, so the task leaves them out.",
      "Check that the test command runs those tests.",
    ],
    refused: [
      "An instance could not be made into a task, and no finding says why.",
      "Please report it, with the instance.",
    ],
    not_utf8: ["The task's patches are not UTF-8, so JSON cannot hold them.", "Export the task for Harbor."],
    project_in_subfolder: [
      "The exported paths start at the project's folder, not at the top of the repository.",
      "Export the task for Harbor.",
    ],
  }),
];
