import { type CodeTable, table } from "./model.js";

export const generalTables = (): CodeTable[] => [
  table("any command", "verdict", {
    PASS: [
      "The work passed everything that was checked. The exit code is 0.",
      "See the receipt's limitations for what was not checked.",
    ],
    REVIEW: [
      "The change passed, but it has warnings that a person should read, such as a weakened test. The exit code is 0. With --strict, the same warnings fail the check.",
      "Read each warning. Fix the change or, if it is right as it is, accept the warning with --accept CODE.",
    ],
    FAIL: [
      "The work or the document is wrong, or was refused. The exit code is 1.",
      "Read each error, and fix what it names.",
    ],
    UNVERIFIED: [
      "There was no change to judge, or no scope and no test command to judge it by. From spec prove, no criterion has a test. The exit code is 0.",
      "Give run a scope with --declare or --deny, or give check a change and a test command. For spec prove, cite or link each criterion's tests.",
    ],
    STALE: [
      "A receipt or spec is valid, but the files that it is about have changed since. The exit code is 3.",
      "Run the command that wrote it again.",
    ],
  }),
  table("any command", "error", {
    usage: ["A flag or an argument is missing, unknown or wrong.", "See the command's --help."],
    invalid_argument: [
      "An argument of a spec command or an MCP tool has a value that cannot be used.",
      "Correct the argument that the message names.",
    ],
    invalid_config: [
      "counterfoil.json is not valid.",
      "Run counterfoil validate counterfoil.json to see each problem with its line.",
    ],
    invalid_pattern: [
      "A path pattern or a redaction pattern cannot be used: it is malformed, leads out of the project, or would be too slow to match.",
      "Rewrite the pattern as the message says.",
    ],
    invalid_key: [
      "A key file is not an Ed25519 or P-256 key in PEM form with no passphrase.",
      "Make a key pair with counterfoil keygen.",
    ],
    invalid_head: [
      "The value of --head is not the digest of a ledger's last line.",
      "Pass the 64 hex digits that verify printed.",
    ],
    unknown_schema: ["No schema has that name.", "Run counterfoil schema to list the names."],
    unknown_code: ["Counterfoil has no such code.", "Run counterfoil explain to list the codes."],
    file_not_found: ["A file or folder does not exist.", "Check the path."],
    not_a_file: ["A path must be a regular file, and is something else.", "Name a file."],
    not_a_folder: ["A path must be a folder, and is something else.", "Name a folder."],
    file_exists: [
      "A file that Counterfoil would write already exists. It was left as it is.",
      "Remove the file, or choose another name.",
    ],
    path_outside_root: [
      "A path leads out of the folder that it must stay in, perhaps through a symbolic link.",
      "Use a path inside that folder.",
    ],
    too_large: [
      "An input, or the receipt, is over a size limit. The message gives the limit.",
      "Make the input smaller. For a run with very many changes, --ignore the generated files.",
    ],
    permission_denied: [
      "The system refused to let Counterfoil read or write a path.",
      "Correct the permissions, or choose another folder.",
    ],
    disk_full: ["The disk or your quota is full.", "Free some space, and try again."],
    io_error: [
      "A read or a write failed for another reason, which the message gives.",
      "Fix that cause, and try again.",
    ],
    lock_timeout: [
      "A lock file stayed taken for too long.",
      "Wait for the other Counterfoil process. If there is none, remove the lock file that the message names.",
    ],
    ledger_unwritable: [
      "The ledger is not UTF-8 text, so a receipt cannot be added to it.",
      "Save ledger.jsonl as UTF-8.",
    ],
    program_not_found: [
      "A program that the command needs is not on PATH.",
      "Install the program that the message names.",
    ],
    source_changed: [
      "Files kept being added to the project while its tests ran, so no run was of one known tree.",
      "Try again, or name the new files in a .gitignore.",
    ],
    not_permitted: [
      "bubblewrap or strace is installed but may not work here, as in many containers.",
      "Follow the advice in the message, or drop --confine, --no-network or --trace.",
    ],
    cleanup_failed: ["A temporary workspace could not be removed.", "Remove the folder that the message names."],
    interrupted: ["A signal, such as Ctrl-C, came before the verdict.", "Run the command again."],
    internal_error: ["Counterfoil has a bug.", "Please report it, with the stack trace."],
  }),
  table("reading a git repository", "error", {
    not_a_repository: [
      "The folder is not in a git repository, or git is not installed.",
      "Run the command in a repository, or name one with --dir.",
    ],
    unknown_revision: [
      "Git does not know a branch, tag or commit, or no default branch was found.",
      "Check the name, or fetch it. Name the base with --base.",
    ],
    shallow_clone: [
      "A commit that is needed is missing from this shallow clone.",
      "Run git fetch --unshallow. In GitHub Actions, set fetch-depth: 0.",
    ],
    no_merge_base: [
      "The base and the change have no commit in common.",
      "Name the branch that the change started from with --base.",
    ],
    missing_objects: [
      "The repository lacks some of the files that its commits list.",
      "If it is a partial clone, clone it again without --filter.",
    ],
    unmerged_index: [
      "A file has an unresolved merge conflict.",
      "Resolve the conflict, and stage the file with git add.",
    ],
    git_failed: ["A git command failed.", "Read git's own words in the message."],
  }),
  table("init", "error", {
    no_test_command: [
      "No test command was found. Other commands that need one give this code too.",
      "Name the command after --, as in counterfoil init -- make test.",
    ],
    command_failed: [
      "The test command does not work in a clean copy of the project, so nothing was written.",
      'Install the dependencies, or name another command after --. If the tests need a build, set "setup" in counterfoil.json.',
    ],
  }),
];
