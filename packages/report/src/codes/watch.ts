import { type CodeTable, table } from "./model.js";

export const watchTables = (): CodeTable[] => [
  table("run and end", "finding", {
    undeclared_change: [
      "A path changed that no --declare pattern allows.",
      "Undo the change, or declare the path. After an --undoable run, counterfoil undo puts it back.",
    ],
    denied_change: [
      "A path changed that a --deny pattern forbids.",
      "Undo the change. After an --undoable run, counterfoil undo puts it back.",
    ],
    path_unreadable: [
      "A folder could not be read, and an out-of-scope change may have happened in it.",
      "Make the folder readable, and run again.",
    ],
    launch_failed: ["The command could not start.", "Check that the program exists and is on PATH."],
    folder_lost: ["The watched folder itself was removed or replaced.", "Restore the folder from git or a backup."],
    baseline_lost: [
      "The snapshot taken at the start is lost or damaged, so the changes are unknown.",
      "Review the work by other means, such as git diff, and begin again.",
    ],
    outside_write: [
      "The traced command wrote outside the watched folder.",
      "If the write is wanted, allow its path with --allow-write.",
    ],
    trace_lost: [
      "The tracer was stopped before the command ended, so later writes were not seen.",
      "Run again. Use --confine to prevent outside writes.",
    ],
    write_blocked: [
      "The confined command tried to write outside its folder, and was refused.",
      "If the write is wanted, allow its path with --allow-write.",
    ],
    command_failed: [
      "The command's exit code was not 0.",
      "Read its output. Pass --ignore-exit-code to judge only the scope.",
    ],
    timed_out: ["The command was stopped at the time limit.", "Look for a hang, or raise --timeout."],
    interrupted: ["A signal stopped the command. Its changes up to then were judged."],
    survivors_ended: [
      "The command left processes running, and Counterfoil stopped them before the second snapshot.",
      "Start long-lived servers outside counterfoil run.",
    ],
    git_config_changed: [
      ".git/config changed. Some settings there make git run programs.",
      "Read the file. To forbid such a change, pass --deny .git/config.",
    ],
    git_folder_removed: [
      "A .git folder was removed, with the history in it.",
      "If that was not meant, clone the repository again.",
    ],
    ref_destroyed: [
      "A tag or a stash is gone, or a branch lost commits that nothing else holds.",
      "If that was not meant, run the git command that the message gives, before git collects its garbage.",
    ],
    ledger_cut: [
      "The work removed earlier receipts, as git clean can.",
      "Keep receipts outside the project with --out.",
    ],
    deny_near_miss: [
      "A changed path nearly matches a --deny pattern. In a .gitignore it would match.",
      "If you meant to deny it, use the wider pattern that the message gives.",
    ],
    deny_unseen: [
      "A --deny pattern reaches into a folder that was not looked into.",
      "Add the folder with --watch, or make it readable.",
    ],
    denied_path_restored: [
      "A denied file was written, but holds its earlier bytes again.",
      "Find out why the command wrote to it.",
    ],
    hard_link_changed: [
      "A changed file is a hard link, so a file that was not watched changed with it.",
      "Find its other names with find -samefile.",
    ],
    rules_not_applied: [
      "A counterfoil.json in a parent folder declares or denies paths, but only the watched folder's own file applies.",
      "Run from that parent folder, or name it with --dir.",
    ],
    not_kept: [
      "The earlier bytes of a changed file were not stored, so undo cannot restore it.",
      "Restore the file from git or a backup. Raise COUNTERFOIL_STORE_MIB for later runs.",
    ],
  }),
  table("run and end", "limitation", {
    end_states_only: [
      "Only the states before and after were compared. They do not show what happened in between, or who made a change.",
    ],
    outside_dir_unobserved: [
      "Nothing outside the watched folder was observed, nor was the network.",
      "Pass --trace to record outside writes, or --confine to prevent them.",
    ],
    allowed_writes_unobserved: ["What was written under an --allow-write path was not observed."],
    trace_partial: ["The trace does not show what the command read or sent, or what a server did for it."],
    metadata_trusted: [
      "A file whose size, times, inode and mode were unchanged was not read again.",
      "Pass --rehash to read every file.",
    ],
    folders_skipped: ["Some folders, such as node_modules, were not looked into.", "Add one with --watch."],
    new_skipped_folder: [
      "The work created a folder of a kind that is not looked into, such as node_modules.",
      "Add it with --watch.",
    ],
    new_cache_folder: [
      "The work created a folder with a CACHEDIR.TAG file, so its content was not judged.",
      "To judge it, name it with --deny.",
    ],
    unreadable_paths: ["Some paths could not be read.", "Make them readable."],
    changes_ignored: ["Some paths changed, but match an --ignore pattern."],
    output_not_captured: ["The command had the terminal (--tty), so its output is not in the receipt."],
    redaction_best_effort: [
      "Secrets were masked by their name, place and shape, which can miss one.",
      "Read the receipt before you publish it.",
    ],
  }),
  table("begin, status and end", "error", {
    already_begun: ["Work is already open on this folder.", "Close it with counterfoil end."],
    no_open_work: ["No work is open on this folder.", "Start with counterfoil begin."],
  }),
  table("undo and diff", "finding", {
    not_undoable: [
      "The run was made without --undoable, so the earlier bytes were not stored.",
      "Restore the files from git or a backup.",
    ],
    not_kept: [
      "The stored bytes of a file are gone, or its present content could not be saved first.",
      "Restore the file from git or a backup.",
    ],
    changed_since: [
      "A path has changed again since the run, so undo left it alone.",
      "See the run's change with counterfoil diff, and reverse it by hand.",
    ],
    through_symlink: [
      "A folder on the path has become a symbolic link, which undo never follows.",
      "Remove the link, and run undo again.",
    ],
    attributes_not_kept: [
      "Replacing the file would split a hard link, or change its owner or attributes.",
      "Run undo as the file's owner, or restore the file by hand.",
    ],
    no_such_change: ["The run did not change the path that you named.", "Use a path from the receipt's changes."],
    invalid_receipt: ["The file is not a run receipt.", "Name a receipt that run, end or an agent's hook wrote."],
    digest_mismatch: ["The receipt was edited after it was written.", "Use the original receipt."],
  }),
  table("an agent's hooks", "finding", {
    claim_contradicted: [
      "The agent said that the tests pass, but some fail.",
      "Fix the failing tests that the message names.",
    ],
    turn_unchecked: [
      "The turn's tests could not be checked, so the turn fails. The message says why.",
      "Run counterfoil check yourself. For a slow suite, raise the stop hook's timeout in the agent's settings.",
    ],
    test_left_broken: ["An earlier turn broke a test, and it still fails.", "Fix the test or the code."],
    rules_changed: [
      "The agent edited counterfoil.json. This session keeps the old rules, but the next would use the new ones.",
      "Read the edit, and revert it unless you want it.",
    ],
    changed_between_turns: [
      "A path changed between two turns. You, or a process that the agent left running, changed it. It is a warning if the path is outside the scope.",
      "If the edit is not yours, look for that process, and run counterfoil check.",
    ],
    packages_edited: [
      "A turn changed files in node_modules or in a Python environment, and no installer did it. A commit will not hold the change.",
      "Install the packages again, and have the agent change the project's own code.",
    ],
    changed_before_entry: [
      "A path outside the scope changed in a new git worktree before the agent entered it.",
      "Undo the change, or declare the path.",
    ],
    worktree_removed: [
      "A git worktree that the agent used was removed before it could be judged.",
      "Run counterfoil check on any commits that came from it.",
    ],
  }),
  table("an agent's hooks", "limitation", {
    background_work: [
      "A command or subagent outlasted the turn's stop, so the receipt may include edits that others made meanwhile.",
    ],
    turn_interrupted: [
      "The turn sent no stop event and was judged later, so the receipt may include edits that others made meanwhile.",
    ],
    folder_shared: [
      "Another session was at work in the same folder, so the receipt may include its edits, and the agent was not sent back.",
      "Give each session its own git worktree.",
    ],
    check_deferred: ["The tests were not run for this turn. The session's next check covers its changes."],
    worktree_judged_apart: ["A folder is a git worktree, and has a receipt of its own."],
  }),
  table("hook install", "error", {
    invalid_settings: [
      "The agent's settings file is malformed, so it was not changed.",
      "Correct the file as the message says, and install again.",
    ],
  }),
];
