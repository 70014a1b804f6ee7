import { type CodeTable, table } from "./model.js";

export const criteriaTables = (): CodeTable[] => [
  table("spec prove", "finding", {
    citation_ambiguous: [
      "A test cites an id or a name that fits several criteria, so it counts for none of them.",
      'Name the spec in a comment in the test\'s file, as "Spec: PATH".',
    ],
    citation_unknown: ["A test cites a criterion that does not exist.", "Correct the citation, or remove it."],
    criterion_untested: [
      "No test is linked to a criterion. This is a warning if its box is ticked, and an error with --require-all.",
      "Run counterfoil spec link, or write a test that has the criterion's id in its name or in a comment.",
    ],
    link_broken: [
      "A confirmed link counts no longer: its test or its criterion is gone, or the criterion was reworded.",
      "Confirm a test with counterfoil spec link, or delete the link from counterfoil-links.json.",
    ],
    citing_test_not_run: [
      "A criterion is confirmed, but another test that cites it was skipped or left out by the test command.",
      "Run that test too, or remove its citation.",
    ],
    spec_unreadable: [
      "A file of criteria cannot be read, so its criteria are not listed.",
      "Correct the line that the message names.",
    ],
  }),
  table("spec prove, spec observe and spec gate", "finding", {
    oracle_unsteady: [
      "The criterion's test both passed and failed on the same files.",
      "Make the test steady, and independent of other tests.",
    ],
    no_mutants: [
      "The criterion's tests run none of the project's code in which a mutant can be planted.",
      "Make the test call the code. For a language that has no mutants, write a falsifier in an AssuranceSpec.",
    ],
    mutants_crashed: [
      "Every mutant only crashed the code, so no assertion was shown to check anything.",
      "Assert on what the code returns or changes.",
    ],
    mutant_limit_reached: [
      "The criterion's tests caught none of the mutants that were tried, and others were left untried.",
      "Strengthen the test, or raise --mutants.",
    ],
    out_of_time: [
      "The time for mutants ran out before a criterion was judged. What was judged is kept.",
      "Run it again to go on from there. For spec prove, --mutate gives more time.",
    ],
    oracle_failed: [
      "The criterion's test fails on these files, so the criterion is refuted.",
      "Fix the code, and observe again.",
    ],
    weak_oracle: [
      "The criterion's test proves nothing: it is missing, runs no test, or catches no mutant or deliberate bug.",
      "Write a test whose assertions fail when the code is wrong.",
    ],
    oracle_survived: [
      "The criterion's test still passes with each mutant, or with the deliberate bug.",
      "Strengthen the test, or correct the falsifier.",
    ],
    oracle_missing: ["The file of the criterion's test does not exist.", "Correct evaluator_ref in the spec."],
    oracle_ran_no_test: [
      "The criterion's test file reported no test that ran.",
      "Check that its tests are not skipped, and that the evaluator runs them.",
    ],
    oracle_errored: ["The criterion's test timed out, or could not start.", "Read its output in the receipt."],
    no_evaluator: [
      "The project's test command does not run the criterion's test, and no entry under evaluators in counterfoil.json does.",
      "Add an entry whose match fits evaluator_ref.",
    ],
    falsifier_missing: [
      "The file or folder of the deliberate bug does not exist.",
      "Correct the falsifier's ref in the spec.",
    ],
    falsifier_unusable: [
      "The deliberate bug cannot be applied to these files.",
      "Make the falsifier again from the current code.",
    ],
    falsifier_changes_oracle: [
      "The deliberate bug edits the test that it is meant to challenge.",
      "Make the falsifier change only the code.",
    ],
    falsifier_errored: [
      "The deliberate bug broke the run, as a syntax error does, and no test caught it.",
      "Use a bug that leaves the code able to run.",
    ],
    falsifier_not_run: ["The test was not run with the deliberate bug.", "Fix the other findings, and observe again."],
    runs_disagree: ["Two observations of the same files disagree, so neither counts.", "Make the test steady."],
    tree_changed: ["The files changed while they were being observed.", "Observe again."],
    invalid_links: [
      "counterfoil-links.json is not valid.",
      "Correct the lines that the message names. counterfoil schema links.v1 describes the file.",
    ],
    no_specs_found: [
      "No file of criteria was found under the root. For spec gate, that means no *.assurance-spec.md file.",
      "Check --root, or name the file.",
    ],
    subject_missing: [
      "The ProductSpec that the spec names is missing or unreadable.",
      "Restore it, or correct its path in the spec.",
    ],
    product_spec_not_executable: [
      "The ProductSpec lacks something that binding needs, such as a revision or ids on its criteria.",
      "Correct the line that the message names.",
    ],
    subject_document_digest_mismatch: [
      "The ProductSpec has changed since the spec was bound to it.",
      "Run counterfoil spec rebind.",
    ],
    subject_criteria_omitted: ["The spec leaves out some criteria of its ProductSpec.", "Run counterfoil spec rebind."],
    observation_missing: ["An obligation has not been observed.", "Run counterfoil spec observe."],
    observation_stale: [
      "An obligation was observed, but the files have changed since.",
      "Run counterfoil spec observe again.",
    ],
    observation_refuted: ["An obligation's test failed when it was observed.", "Fix the code, and observe again."],
    observation_inconclusive: [
      "An obligation's observation proved nothing.",
      "Fix the cause that the message gives, and observe again.",
    ],
    record_damaged: [
      "The receipts folder does not verify, so no observation in it counts.",
      "Restore the folder, or observe into a new one.",
    ],
  }),
  table("spec prove, spec observe and spec gate", "limitation", {
    criteria_untested: [
      "No test is linked to some of the criteria, so nothing is known of them.",
      "Pass --require-all to fail on them.",
    ],
    mutants_planted_together: [
      "Mutants for several criteria shared a run. A test that runs code without naming it may have caught another mutant than the one shown.",
    ],
    oracle_meaning_unreviewed: [
      "Each test caught one deliberate bug. That does not show that it tests what its criterion says.",
      "Have a reviewer read the test and the falsifier.",
    ],
    obligations_not_run: [
      "Some obligations were not run, because they are not designed or were not selected.",
      "See what each lacks with counterfoil spec coverage.",
    ],
    environments_not_run: [
      "This run stood for one environment, and some obligations need others.",
      "Observe there too, with --environment.",
    ],
    environment_unverified: ["An environment is only a name that the caller gave this machine. Nothing checked it."],
    outside_digest: [
      "Files outside the root, and untracked files that git ignores, can change without making the observation stale.",
    ],
    observations_unchecked: [
      "No receipt was read, so the gate does not know whether any criterion holds.",
      "Pass --require-observed.",
    ],
    review_unchecked: [
      "Reviews and other evidence that the spec asks for were not checked.",
      "Check that evidence yourself.",
    ],
    no_authority: ["A pass does not approve the spec's design or a release. People decide those."],
  }),
  table("a spec's design", "finding", {
    obligation_needs_design: [
      "An obligation lacks some of its design fields, so it cannot be observed.",
      "Fill in the fields that counterfoil spec obligation lists.",
    ],
    missing_oracle: ["An obligation names no test.", "Give it an oracle."],
    missing_falsifier: ["An obligation names no deliberate bug.", "Give it a falsifier."],
    evidence_requirements_undesigned: [
      "An obligation does not say what evidence it needs.",
      "Fill in its evidence field.",
    ],
    risk_model_needs_design: ["The spec lists no risk.", "Fill in the Risk Model section."],
    environment_profiles_need_design: ["The spec lists no environment.", "Fill in the Environments section."],
    environment_profile_missing: ["An environment is only a name, and no profile describes it."],
    gates_need_design: ["The spec lists no gate.", "Fill in the Gates section."],
    evidence_policy_needs_design: [
      "The spec's evidence policy is not designed yet.",
      "Fill in the Evidence Policy section.",
    ],
    authority_policy_needs_design: [
      "The spec does not say who may approve, verify and release.",
      "Fill in the Authority Boundaries section.",
    ],
    empty_required_section: ["A required section has no text.", "Explain the reasoning there."],
    thin_required_section: ["A required section has only a few words.", "Explain the reasoning there."],
    duplicate_risk_id: ["Two risks have the same id.", "Rename one."],
    duplicate_environment_id: ["Two environments have the same id.", "Rename one."],
    duplicate_gate_id: ["Two gates have the same id.", "Rename one."],
    evidence_index_not_counted: [
      "An evidence index is only a claim, so it was not counted.",
      "Use receipts from counterfoil spec observe.",
    ],
    repository_not_supplied: [
      "The spec was proposed without a list of the repository's tests.",
      "Pass --repo to spec propose if you want that list.",
    ],
    repository_candidates_unmapped: [
      "The spec lists the repository's tests and scripts, but ties none to a criterion.",
      "Choose a test for each obligation.",
    ],
    repository_dirty: [
      "The repository had uncommitted changes, which the list of tests leaves out.",
      "Commit them, and list the tests again.",
    ],
    repository_unavailable: ["The repository's folder does not exist.", "Check the path."],
    repository_not_git: ["The folder is not a git repository, so its tests were not listed.", "Name a git repository."],
    repository_root_unavailable: [
      "Git could not find the top of the repository.",
      "Name a repository that has a working tree.",
    ],
    repository_snapshot_unavailable: [
      "Git could not list the files of the last commit.",
      "Check that the repository has a commit.",
    ],
    dangling_review_target: ["A review grades something that is not in the spec.", "Correct the target's id."],
    review_subject_id_mismatch: ["A review is of another spec.", "Use the review of this spec."],
    review_subject_revision_mismatch: ["A review is of another revision of the spec.", "Review the current revision."],
    review_subject_digest_mismatch: ["The spec has changed since it was reviewed.", "Review it again."],
  }),
  table("a ProductSpec's criteria", "finding", {
    missing_spec_revision: [
      "The frontmatter has no spec_revision.",
      "Add spec_revision: 1, and raise it with each change.",
    ],
    missing_acceptance_criteria: [
      "The ProductSpec has no acceptance criteria.",
      "List them under Acceptance Criteria.",
    ],
    missing_acceptance_criterion_id: ["A criterion has no id.", "Start it with the id that the message suggests."],
    duplicate_acceptance_criterion_id: ["Two criteria have the same id.", "Renumber one."],
    empty_acceptance_criterion: ["A criterion has an id but no text.", "Say what must be true."],
    criterion_not_read: [
      "Something that looks like a criterion is written in a form that is not read. It fails spec prove --require-all.",
      "Rewrite it as the message says, or in the form that the criteria around it have.",
    ],
    fenced_criterion_unused: [
      "A criterion in a fenced block gets no obligation, because criteria in prose come first.",
      "Write all the criteria in one form.",
    ],
    unidentified_list_item: [
      "A list item has no id, so it is read as a note and not as a criterion.",
      "If it is a criterion, give it an id.",
    ],
    invalid_structured_scope: ["A line of the scope block cannot be read.", "Correct that line."],
  }),
  table("spec and agent-run", "error", {
    no_criteria: [
      "A file that was named holds no acceptance criteria.",
      'List them under an "Acceptance criteria" heading.',
    ],
    invalid_unicode: [
      "The spec is not valid UTF-8 or UTF-16, so it could not be edited without loss.",
      "Save it as UTF-8.",
    ],
    invalid_path: ["A path is absolute, or leads out of the root.", 'Give a path inside the root, with no "..".'],
    invalid_assurance_spec: ["The AssuranceSpec is not valid.", "Run counterfoil spec validate on it."],
    invalid_assurance_spec_path: ["The file's name does not end in .assurance-spec.md.", "Rename the file."],
    invalid_subject_path: [
      "The ProductSpec is outside the project, or its name does not end in .product-spec.md.",
      "Move or rename the file.",
    ],
    invalid_out: [
      "The receipts folder holds the spec or one of its tests.",
      "Give the receipts a folder of their own with --out.",
    ],
    output_exists: [
      "Other content is where the command would write, so nothing was written.",
      "Move that content, or choose another path.",
    ],
    no_ready_obligations: [
      "No obligation is fully designed, so there is nothing to observe.",
      "See what each lacks with counterfoil spec coverage.",
    ],
    obligation_not_found: ["The spec has no obligation with that id.", "List them with counterfoil spec obligations."],
    criterion_not_found: ["The spec has no criterion with that id.", "List them with counterfoil spec checklist."],
    environment_not_found: ["The spec has no environment with that id.", "Use an id from its Environments section."],
    session_pin_required: [
      "The command needs the digests from the start of the session.",
      "Pass the output of spec session begin --json with --against.",
    ],
    invalid_session_pin: [
      "The session's pin cannot be read.",
      "Save the output of spec session begin --json as it is.",
    ],
    invalid_evidence_index: ["The evidence index is not a JSON object.", "Correct the file."],
    invalid_evidence_index_path: ["The file's name does not end in .evidence-index.json.", "Rename the file."],
    invalid_owned_runner_config: [
      "The configuration of spec owned-runner cannot be read, or is not valid.",
      "Run counterfoil validate on it.",
    ],
    invalid_agent_run_path: ["The file's name does not end in .agent-run.json.", "Rename the file."],
    invalid_pinned_product_spec: [
      "The ProductSpec that an agent's report names is not valid.",
      "Run counterfoil validate on it.",
    ],
    product_spec_revision_mismatch: [
      "An agent's report is about another revision of the ProductSpec.",
      "Have the agent report on the current revision.",
    ],
    product_spec_digest_mismatch: [
      "The ProductSpec's text differs from the text that an agent's report hashed.",
      "Have the agent report on the current text.",
    ],
    agent_run_item_not_found: [
      "An agent's report claims an item that the ProductSpec does not have.",
      "Correct the item's id.",
    ],
  }),
  table("agent-run", "limitation", {
    missing_product_spec_content_hash: [
      "An agent's report has no hash of its ProductSpec, so an edit within one revision would not show.",
      "Have the agent record content_hash.",
    ],
  }),
];
