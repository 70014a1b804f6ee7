import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  beginAssuranceSession,
  checkAssuranceSession,
  gateAssuranceSpecs,
  getObligations,
  inventoryRepository,
  openAssuranceSpec,
  proposeAssuranceSpec,
  rebindAssuranceSpec,
  runOwnedRunner,
} from "@counterfoil/assurance";
import { sha256Hex } from "@counterfoil/core";
import { describe, expect, it } from "vitest";
import { commit, tempFolder, tempRepo, writeFiles } from "#support";
import { fenced, productSpec } from "../../product-spec/test/documents.js";
import { DESIGN, designedSpec, PRODUCT, project, SPEC, SUBJECT } from "./project.js";

const codes = (findings) => findings.map(({ code }) => code);
const withCode = (code) => expect.objectContaining({ code });

describe("propose", () => {
  const propose = (options) =>
    proposeAssuranceSpec({ productSpecPath: SUBJECT, productSpecMarkdown: PRODUCT, ...options });

  it("pins the exact bytes, and gives each criterion one undesigned obligation", () => {
    const bytes = Buffer.from(`\ufeff${productSpec("- CW-AC-01: One\r\n  two.", "\n## Risks\n\nRounding.\n")}`);
    const { document, adequacy } = propose({ productSpecMarkdown: bytes });
    expect(document).toMatchObject({
      frontmatter: { assurance_spec_id: "assurance.shopping.cart", lifecycle_state: "proposed" },
      subject: { product_spec: { document_digest: `sha256:${sha256Hex(bytes)}`, criterion_refs: ["CW-AC-01"] } },
      riskModel: { source_snapshot: "Rounding." },
      obligations: [{ id: "AO-CW-AC-01-01", source_claim_digest: `sha256:${sha256Hex("CW-AC-01\nOne\ntwo.")}` }],
    });
    expect(adequacy).toMatchObject({ design_ready: false, coverage: { ready: 0, needs_design: 1 } });
  });

  it.each([
    [{ productSpecPath: `../${SUBJECT}` }, ["invalid_subject_path"]],
    [
      { productSpecMarkdown: productSpec("- No id.") },
      ["product_spec_not_executable", "missing_acceptance_criterion_id"],
    ],
    [{ assuranceSpecId: "two words" }, ["invalid_frontmatter"]],
  ])("refuses %#", (options, expected) => {
    expect(codes(propose(options).diagnostics)).toEqual(expected);
  });
});

it("opens nothing outside the root, and no pipe", () => {
  const [outside, root] = [project().root, tempFolder()];
  symlinkSync(join(outside, SPEC), join(root, SPEC));
  symlinkSync(outside, join(root, "link"));
  execFileSync("mkfifo", [join(root, `pipe-${SPEC}`)]);
  const expected = {
    [SPEC]: "path_outside_root",
    [`link/${SPEC}`]: "path_outside_root",
    [join(outside, SPEC)]: "path_outside_root",
    [`../${SPEC}`]: "invalid_path",
    [`no-${SPEC}`]: "file_not_found",
    [`pipe-${SPEC}`]: "not_a_file",
    "notes.md": "invalid_assurance_spec_path",
  };
  for (const [path, code] of Object.entries(expected))
    expect(() => openAssuranceSpec(path, { root }), path).toThrow(withCode(code));
});

describe("a session", () => {
  it("names what changed since its pin, and calls a drift in line endings that", () => {
    const { root, open, write, read } = project();
    const pin = beginAssuranceSession(open());
    const check = () => checkAssuranceSession(SPEC, { root, pin });
    expect(check().status).toBe("unchanged");
    write({ [SUBJECT]: PRODUCT.replaceAll("\n", "\r\n") });
    expect(check()).toMatchObject({ status: "subject_changed", subject: { line_endings_only: true } });
    write({ [SUBJECT]: `${PRODUCT}More.\r\n`, [SPEC]: `${read(SPEC)}\n` });
    expect(check().status).toBe("both_changed");
    expect(check().subject).not.toHaveProperty("line_endings_only");
    rmSync(join(root, SUBJECT));
    expect(check()).toMatchObject({ status: "invalid_current", errors: [{ code: "file_not_found" }] });
  });

  it("fails the owned runner once its pin no longer holds", () => {
    const { root, open, write } = project();
    const fixed = {
      owned_runner_format_version: "0.1",
      validation_blocks: true,
      ledgers_are_informational: true,
      execution_authority: "openagents_owned_runner",
      github_hosted_ci: false,
    };
    const config = { ...fixed, spec_paths: [SPEC], session_pins: [{ spec_path: SPEC, pin_path: "pin.json" }] };
    write({ "runner.json": JSON.stringify(config), "pin.json": JSON.stringify(beginAssuranceSession(open())) });
    expect(runOwnedRunner("runner.json", { root }).blocking_verdict).toBe("pass");
    write({ [SUBJECT]: `${PRODUCT}More.\n` });
    expect(runOwnedRunner("runner.json", { root })).toMatchObject({
      blocking_verdict: "fail",
      session_checks: [{ status: "subject_changed" }],
    });
  });
});

describe("rebind", () => {
  const before = productSpec("- AC-1: Stays the same.\n- AC-2: Takes cents.\n- AC-3: Goes away.");
  const after = productSpec("- AC-1: Stays\n  the same.\n- AC-2: Takes euros.\n- AC-4: Is new.").replace(
    "spec_revision: 1",
    "spec_revision: 2",
  );
  const spec = designedSpec((document, first) => {
    document.frontmatter.lifecycle_state = "admitted";
    Object.assign(first, { dependency_refs: ["AO-AC-2-01", "AO-AC-3-01"], owner: "web" });
    document.obligations[2].title = "Worth keeping";
  }, before);

  it("keeps the design of unchanged criteria, and archives the rest", () => {
    const { root, open, read } = project({ [SPEC]: spec, [SUBJECT]: after });
    expect(rebindAssuranceSpec(open(), { dryRun: true })).toMatchObject({
      written: false,
      unchanged: ["AC-1"],
      reworded: [{ id: "AC-2", before: "Takes cents.", after: "Takes euros." }],
      removed: [{ id: "AC-3" }],
      added: [{ id: "AC-4" }],
    });
    expect(read(SPEC)).toBe(spec);

    rebindAssuranceSpec(open());
    const { document } = open();
    expect(getObligations(open()).map(({ id, design_status }) => `${id} ${design_status}`)).toEqual([
      "AO-AC-1-01 ready",
      "AO-AC-2-01 needs_design",
      "AO-AC-4-01 needs_design",
    ]);
    expect(document.obligations[0]).toMatchObject({ ...DESIGN, owner: "web", dependency_refs: ["AO-AC-2-01"] });
    expect(document.frontmatter).toMatchObject({ assurance_revision: 2, lifecycle_state: "proposed" });
    expect(JSON.parse(document.customSections[0].content.split(/```\w*/)[1])).toMatchObject([
      { title: "Worth keeping" },
      { id: "AO-AC-2-01", ...DESIGN },
    ]);
    expect(gateAssuranceSpecs({ root }).status).toBe("pass");
    expect(rebindAssuranceSpec(open())).toMatchObject({ changed: false, written: false });
  });

  it("keeps each byte that it need not change, through a second round too", () => {
    const note = "A line break  \n\n\n* and an odd list\n";
    const mine = `\ufeff${spec.replace("assurance_revision: 1", "assurance_revision:   1")}\n## custom-mine\n${note}`;
    const { open, read, write } = project({ [SPEC]: mine.replaceAll("\n", "\r\n"), [SUBJECT]: after });
    rebindAssuranceSpec(open());
    write({ [SUBJECT]: after.replace("AC-1: Stays", "AC-1: No longer stays") });
    rebindAssuranceSpec(open());
    expect(open().document.customSections[1].content.match(/These stood in revision \d/g)).toHaveLength(2);
    expect(read(SPEC)).toMatch(/^\ufeff.*assurance_revision: {3}3\r/s);
    expect(read(SPEC)).toContain(note.replaceAll("\n", "\r\n"));
    expect(read(SPEC)).not.toMatch(/(?<!\r)\n/);
  });

  it("refuses a spec that it could not write back as it is", () => {
    const { open } = project({ [SPEC]: Buffer.from(`${spec}caf\xe9\n`, "latin1"), [SUBJECT]: after });
    expect(() => rebindAssuranceSpec(open())).toThrow(withCode("invalid_unicode"));
  });

  it("takes the earlier text from git, so that a paraphrased snapshot is no rewording", () => {
    const paraphrased = spec.replace('"Stays the same."', '"It does not change."');
    const root = tempRepo({ [SPEC]: paraphrased, [SUBJECT]: before });
    commit(root, { [SUBJECT]: after });
    const changes = (options) => rebindAssuranceSpec(openAssuranceSpec(SPEC, options), { dryRun: true });
    expect(changes({ root })).toMatchObject({ unchanged: ["AC-1"], reworded: [{ id: "AC-2" }] });
    expect(changes(project({ [SPEC]: paraphrased, [SUBJECT]: after })).unchanged).toEqual([]);
  });

  it("writes nothing when the new criteria cannot be read", () => {
    const { open, read } = project({ [SPEC]: spec, [SUBJECT]: productSpec("- No id.") });
    expect(() => rebindAssuranceSpec(open())).toThrow(withCode("product_spec_not_executable"));
    expect(read(SPEC)).toBe(spec);
  });
});

describe("the gate", () => {
  const two = productSpec(fenced("One.", "Two."));
  const omitting = designedSpec(
    ({ subject, obligations }) => subject.product_spec.criterion_refs.pop() && obligations.pop(),
    two,
  );

  it.each([
    ["a bound spec", {}, "pass", []],
    ["a spec among installed packages", { [`node_modules/x/${SPEC}`]: "" }, "pass", []],
    [
      "an invalid spec in a hidden folder",
      { [`.plans/${SPEC}`]: designedSpec(({ gates }) => gates.pop()) },
      "fail",
      ["dangling_gate_ref"],
    ],
    ["an edited subject", { [SUBJECT]: `${PRODUCT}More.\n` }, "stale", ["subject_document_digest_mismatch"]],
    ["a criterion left off the list", { [SUBJECT]: two, [SPEC]: omitting }, "fail", ["subject_criteria_omitted"]],
  ])("judges %s", (_, files, status, expected) => {
    const result = gateAssuranceSpecs(project(files));
    expect([result.status, codes(result.findings)]).toEqual([status, expected]);
  });

  it("does not pass when it checked nothing", () => {
    expect(codes(gateAssuranceSpecs({ ...project(), ignore: ["*.md"] }).findings)).toEqual(["no_specs_found"]);
  });
});

describe("the inventory", () => {
  it("lists the commit, not the disk, and can be kept inside a folder", () => {
    const root = tempRepo({
      "package.json": '{"scripts":{"test":"a"}}',
      "web/package.json": '{"scripts":{"lint":"b"}}',
      "web/a.spec.ts": "",
      "web/a.ts": "",
    });
    writeFiles(root, { "tests/untracked.py": "" });
    expect(inventoryRepository(join(root, "web"))).toMatchObject({
      state: "clean",
      candidate_artifact_refs: ["web/a.spec.ts"],
      declared_scripts: [{ command: "a" }, { command: "b" }],
    });
    writeFiles(root, { "web/package.json": "{}" });
    expect(inventoryRepository(join(root, "web"), { confineTo: join(root, "web") })).toMatchObject({
      state: "dirty",
      tracked_file_count: 3,
      declared_scripts: [{ manifest_path: "package.json", command: "b" }],
    });
  });

  it("says why it is empty", () => {
    expect(inventoryRepository(tempFolder()).diagnostics).toEqual(["repository_not_git"]);
    expect(inventoryRepository(join(tempFolder(), "none")).diagnostics).toEqual(["repository_unavailable"]);
  });
});
