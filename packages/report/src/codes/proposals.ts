import { type CodeTable, table } from "./model.js";

export const proposalTables = (): CodeTable[] => [
  table("proposal", "finding", {
    empty_allowlist: [
      "The envelope allows no path, so no patch could pass.",
      "List the paths that may change under allowlist.",
    ],
    secret_in_task: [
      "The envelope's task holds what looks like a secret, which would be sent to the model.",
      "Take the secret out of the task.",
    ],
    env_allowlisted: [
      "The allowlist includes a .env file, where secrets are kept.",
      "Narrow the allowlist, or add the file to must_not_touch.",
    ],
    job_id_mismatch: ["The proposal's job_id is not the envelope's.", "Check that the proposal answers this envelope."],
    test_command_mismatch: [
      "The proposal's test_command is not the envelope's.",
      "Have the model repeat the envelope's command exactly.",
    ],
    files_mismatch: [
      "The proposal's files list is not the set of paths that its patch touches.",
      "Correct the list. counterfoil proposal pack writes it from the patch.",
    ],
    too_many_files: [
      "The proposal names more files than the envelope allows.",
      "Split the job, or raise constraints.max_files.",
    ],
    undeclared_change: [
      "The patch touches a path outside the envelope's allowlist.",
      "Ask for another patch, or widen the allowlist.",
    ],
    denied_change: ["The patch touches a path under must_not_touch.", "Ask for another patch."],
    denied_copy: ["The patch copies a file that is under must_not_touch.", "Ask for another patch."],
    special_file: ["The patch touches a symbolic link or a submodule.", "Make that change by hand."],
    binary_patch: ["The patch has a binary change, which nobody could review.", "Make that change by hand."],
    mixed_line_endings: [
      "The patch would mix CRLF and LF in a file.",
      "Give the new lines the endings that the file has.",
    ],
    patch_paths_differ: [
      "Applying the patch changed other paths than it names, or left a named path unchanged.",
      "Make the patch again with git diff.",
    ],
    source_moved: [
      "A file changed while the proposal was being tested, so the patch was not written.",
      "Try the proposal again.",
    ],
    path_occupied: [
      "An ignored file is where the patch would add a file, so the patch was not written.",
      "Move that file away, and try again.",
    ],
    content_not_tried: [
      "A patched file holds bytes that git does not store, such as a notebook's outputs, and writing the patch would lose them.",
      "Apply the patch by hand.",
    ],
    attributes_not_kept: [
      "Replacing a patched file would split a hard link, or change its owner or attributes.",
      "Run the command as the file's owner, or apply the patch by hand.",
    ],
  }),
  table("proposal", "error", {
    promotion_incomplete: [
      "A proposal try --promote was stopped midway, and could not be rolled back.",
      "Take the earlier files from .counterfoil-promote, and remove that folder.",
    ],
  }),
  table("reading a patch", "finding", {
    not_a_diff: ["The text holds no unified diff.", "Give the output of git diff or diff -u."],
    unsupported_diff: [
      "The diff is of a kind that cannot be applied, such as a merge's combined diff.",
      "Make a unified diff against one parent.",
    ],
    malformed_header: ["A file's header cannot be read.", "Make the patch again with git diff."],
    conflicting_headers: [
      "A file's header lines disagree on its name, or on what is done to it.",
      "Make the patch again with git diff.",
    ],
    malformed_hunk: ["A hunk cannot be read.", "Make the patch again with git diff."],
    hunk_recounted: ["A hunk's header has wrong line counts. The lines that follow it were used."],
    empty_change: ["A file's header is followed by no change.", "Remove the header, or add the change."],
    unsafe_path: [
      "A path in the patch is absolute, leaves the project, or leads into .git.",
      "Use paths relative to the project's folder.",
    ],
    patch_does_not_apply: ["The patch does not fit the files.", "Make the patch again from the current files."],
  }),
];
