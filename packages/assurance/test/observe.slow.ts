import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkCompletionClaim,
  gateAssuranceSpecs,
  getCoverageLedgers,
  getEvidenceChecklist,
} from "@counterfoil/assurance";
import { loadPublicKey, validateFile, writeKeyPair } from "@counterfoil/receipts/internal";
import { treeDigest } from "@counterfoil/snapshot/internal";
import { describe, expect, it } from "vitest";
import { cliPath, git, lacks, tempFolder, UNPRIVILEGED } from "#support";
import { designedSpec, oracle, PRODUCT, patchTo, project, SPEC, SUBJECT } from "./project.js";

const designed = (fields) => ({ [SPEC]: designedSpec((_, obligation) => Object.assign(obligation, fields)) });
const fixture = (ref) => designed({ falsifier: { kind: "known_bad_fixture", ref, expected_verdict: "REFUTED" } });
const checkedBy = (evaluator_ref) => designed({ oracle: { statement: "It adds.", evaluator_ref } });
const evaluator = (match, ...command) => ({ "counterfoil.json": JSON.stringify({ evaluators: [{ match, command }] }) });
const testing = (body) => ({ "total.test.mjs": oracle(body) });
const WEAK = testing('test("adds", () => assert.equal(total(2, 0), 2));');
const THREE = testing(`test("adds", () => assert.equal(total(2, 3), 5));
  test("runs", () => assert.ok(total(2, 3)));
  test("fails", () => assert.fail());`);
const planted = (ref) => designed({ falsifier: { kind: "planted_mutant", ref, expected_verdict: "REFUTED" } });

describe("one obligation", () => {
  it.each([
    ["a fixture folder", { ...fixture("bad"), "bad/cart.mjs": "export const total = () => 0;" }, "CONFIRMED", null],
    [
      "a fixture file",
      {
        ...fixture("bad.json"),
        "good.json": "[2, 3]",
        "bad.json": "[2, 2]",
        ...testing(
          'test("adds", () => assert.equal(total(...JSON.parse(readFileSync(process.env.COUNTERFOIL_FIXTURE ?? "good.json"))), 5));',
        ),
      },
      "CONFIRMED",
      null,
    ],
    ["a wrong product", { "cart.mjs": "export const total = () => 0;" }, "REFUTED", "oracle_failed"],
    ["an oracle that survives", WEAK, "INCONCLUSIVE", "oracle_survived", "weak_oracle"],
    ["a missing oracle", checkedBy("none.test.mjs"), "INCONCLUSIVE", "oracle_missing", "weak_oracle"],
    [
      "an oracle with no test",
      testing("assert.equal(total(2, 3), 5);"),
      "INCONCLUSIVE",
      "oracle_ran_no_test",
      "weak_oracle",
    ],
    ["a skipped test", testing('test.skip("adds", () => {});'), "INCONCLUSIVE", "oracle_ran_no_test", "weak_oracle"],
    [
      "an oracle that cannot load",
      testing('import "not-installed";'),
      "INCONCLUSIVE",
      "oracle_ran_no_test",
      "weak_oracle",
    ],
    ["a command with no report", evaluator("**", "true"), "INCONCLUSIVE", "oracle_ran_no_test", "weak_oracle"],
    ["a program that is not installed", evaluator("**", "no-such-runner"), "INCONCLUSIVE", "oracle_errored"],
    ["an oracle of a known runner, with no evaluator", evaluator("*.py", "pytest"), "CONFIRMED", null],
    [
      "an oracle that the usual command does not run",
      { ...evaluator("*.py", "pytest"), ...checkedBy("a.sh"), "a.sh": "" },
      "INCONCLUSIVE",
      "no_evaluator",
    ],
    ["one test beside a failing one", { ...checkedBy("total.test.mjs::adds"), ...THREE }, "CONFIRMED", null],
    [
      "one weak test beside a strong one",
      { ...checkedBy("total.test.mjs::runs"), ...THREE },
      "INCONCLUSIVE",
      "oracle_survived",
      "weak_oracle",
    ],
    [
      "a test that does not exist",
      checkedBy("total.test.mjs::add"),
      "INCONCLUSIVE",
      "oracle_ran_no_test",
      "weak_oracle",
    ],
    ["a planted falsifier", planted("."), "CONFIRMED", null],
    ["one planted where the oracle runs nothing", planted("docs"), "INCONCLUSIVE", "no_mutants", "weak_oracle"],
    ["a missing falsifier", fixture("none.json"), "INCONCLUSIVE", "falsifier_missing"],
    [
      "a patch that does not apply",
      { "minus.patch": patchTo("x", "cart.mjs", "other\n") },
      "INCONCLUSIVE",
      "falsifier_unusable",
    ],
    [
      "a falsifier that only breaks loading",
      { ...WEAK, "minus.patch": patchTo("export const (") },
      "INCONCLUSIVE",
      "falsifier_errored",
    ],
    [
      "a falsifier that swaps the oracle",
      { ...fixture("bad"), "bad/total.test.mjs": oracle('test("adds", () => assert.fail());') },
      "INCONCLUSIVE",
      "falsifier_changes_oracle",
    ],
    [
      "a fault that only another test file catches",
      {
        ...WEAK,
        ...evaluator("**", "node", "--test", "other.test.mjs"),
        "other.test.mjs": oracle('test("adds", () => assert.equal(total(2, 3), 5));'),
      },
      "INCONCLUSIVE",
      "falsifier_errored",
    ],
  ])("judges %s", async (_, files, observation, cause, code = cause) => {
    const { receipt, path } = await project(files).observe();
    expect(receipt).toMatchObject({
      status: cause ? "fail" : "pass",
      observations: [{ observation, cause }],
      findings: cause ? [{ code }] : [],
    });
    expect(validateFile(path).findings).toEqual([]);
  });

  it.skipIf(lacks("/usr/bin/python3", "-m", "pytest", "--version"))("runs a pytest oracle", async () => {
    const { observe } = project({
      ...checkedBy("tests/test_total.py"),
      ...evaluator("tests", "/usr/bin/python3", "-m", "pytest", "{ref}", "-q"),
      "cart.py": "total = sum\n",
      "tests/test_total.py": "from cart import total\ndef test_adds():\n    assert total([2, 3]) == 5\n",
      "minus.patch": patchTo("total = max", "cart.py", "total = sum\n"),
    });
    expect((await observe()).receipt.observations).toMatchObject([{ observation: "CONFIRMED" }]);
  });

  it.skipIf(lacks("/usr/bin/python3", "-m", "pytest", "--version"))(
    "runs one whose pytest has its root in a subfolder",
    async () => {
      const { observe } = project({
        ...checkedBy("api/tests/test_total.py"),
        ...evaluator("api", "/usr/bin/python3", "-m", "pytest"),
        "api/pytest.ini": "[pytest]",
        "cart.py": "total = sum\n",
        "api/tests/test_total.py": "from cart import total\ndef test_adds():\n    assert total([2, 3]) == 5\n",
        "minus.patch": patchTo("total = max", "cart.py", "total = sum\n"),
      });
      expect((await observe()).receipt.observations).toMatchObject([{ observation: "CONFIRMED" }]);
    },
  );

  it.each([
    ["shop.TotalTest$Inner", "CONFIRMED"],
    ["A cart", "CONFIRMED"],
    ["shop.OtherTest", "INCONCLUSIVE"],
  ])("takes a JUnit case of the class %s as %s", async (classname, observation) => {
    const { observe } = project({
      ...checkedBy("src/shop/TotalTest.java"),
      "counterfoil.json": JSON.stringify({ evaluators: [{ match: "src", command: ["sh", "run.sh"], junit: "r.xml" }] }),
      "src/shop/TotalTest.java": "",
      "src/shop/OtherTest.java": "",
      "run.sh": `grep -q 'a + b' cart.mjs || mark='<failure/>'
        echo '<testsuite><testcase classname="${classname}" name="adds">'"$mark</testcase></testsuite>" > r.xml
        test -z "$mark"`,
    });
    expect((await observe()).receipt.observations).toMatchObject([{ observation }]);
  });

  it("passes the spec's text as one path, never as a command", async () => {
    const name = "@all; $(touch x).test.mjs";
    const { receipt } = await project({
      ...checkedBy(name),
      [name]: oracle('test("adds", () => assert.equal(total(2, 3), 5));'),
    }).observe();
    expect(receipt.observations).toMatchObject([
      { observation: "CONFIRMED", oracle: { command: ["node", "--test", `./${name}`] } },
    ]);
  });

  it("does not run an oracle whose name is a flag", async () => {
    const name = "--import=oracle.test.mjs";
    const { receipt } = await project({ ...checkedBy(name), [name]: "" }).observe();
    expect(receipt.observations).toMatchObject([
      { observation: "INCONCLUSIVE", cause: "no_evaluator", oracle: { command: null, run: null } },
    ]);
  });

  it("stops an oracle at its deadline", async () => {
    const { receipt } = await project(testing("setInterval(() => {}, 1000);")).observe({ timeout: 0.3 });
    expect(receipt.observations).toMatchObject([
      { observation: "INCONCLUSIVE", oracle: { run: { problem: "timed_out" } } },
    ]);
  });

  it.each([
    ["subject_document_digest_mismatch", { [SUBJECT]: `${PRODUCT}More.\n` }, {}],
    ["no_ready_obligations", designed({ domains: [] }), {}],
    ["obligation_needs_design", designed({ domains: [] }), { obligations: ["AO-AC-1-01"] }],
    ["obligation_not_found", {}, { obligations: ["AO-9"] }],
    ["environment_not_found", {}, { environments: ["MOON"] }],
  ])("refuses with %s, and writes nothing", async (code, files, options) => {
    const { observe, root } = project(files);
    await expect(observe(options)).rejects.toMatchObject({ code });
    expect(readdirSync(root)).not.toContain("receipts");
  });
});

describe("the evidence", () => {
  const axes = async ({ open, record }, options) => {
    const { observation, freshness, stability } = checkCompletionClaim(open(), { record: await record(options) })
      .obligations[0].axes;
    return `${observation} ${freshness} ${stability}`;
  };
  const gate = async ({ root, record }) => gateAssuranceSpecs({ root, requireObserved: await record() });

  it("is current for the observed tree alone, and gone with its receipts", async () => {
    const cart = project();
    const before = await treeDigest(cart.root);
    const { receipt } = await cart.observe();
    expect([receipt.tree.digest, await treeDigest(cart.root, { receiptsFolder: cart.out })]).toEqual([before, before]);
    expect([await axes(cart), (await gate(cart)).status]).toEqual(["CONFIRMED current unknown", "pass"]);
    expect(getEvidenceChecklist(cart.open(), { record: await cart.record() }).criteria[0].obligations[0]).toMatchObject(
      { present: [{ kind: "test_receipt" }], missing: [{ kind: "independent_review" }] },
    );

    cart.write({ "notes.txt": "any edit" });
    expect([await axes(cart), (await gate(cart)).status]).toEqual(["CONFIRMED stale unknown", "stale"]);
    expect(getCoverageLedgers(cart.open(), { record: await cart.record() }).execution).toMatchObject({
      executed_obligations: 0,
      stale_obligations: 1,
    });
    expect(
      getEvidenceChecklist(cart.open(), { record: await cart.record() }).criteria[0].obligations[0].present,
    ).toEqual([]);

    rmSync(cart.out, { recursive: true });
    expect([await axes(cart), (await gate(cart)).status]).toEqual(["not_run current unknown", "fail"]);
  });

  it("is not mended by running again until green, nor by removing or editing the red receipt", async () => {
    const flag = join(tempFolder(), "flag");
    const cart = project(
      testing(`test("adds", () => assert(existsSync(${JSON.stringify(flag)}) && total(2, 3) === 5));`),
    );
    const red = await cart.observe();
    writeFileSync(flag, "");
    expect((await cart.observe()).receipt.status).toBe("pass");
    expect(await axes(cart)).toBe("INCONCLUSIVE current flaky");

    writeFileSync(red.path, readFileSync(red.path, "utf8").replace("REFUTED", "CONFIRMED"));
    expect(await axes(cart)).toBe("not_run current unknown");
    rmSync(red.path);
    expect((await gate(cart)).findings.map(({ code }) => code)).toEqual([
      "receipt_missing",
      "record_damaged",
      "observation_missing",
    ]);
  });

  it("speaks only for the environment that was named", async () => {
    const cart = project(designed({ environment_refs: ["LOCAL", "STAGING"] }));
    await cart.observe();
    expect((await gate(cart)).findings).toMatchObject([{ message: expect.stringContaining("not_run in STAGING;") }]);
    await cart.observe({ environments: ["STAGING"] });
    expect((await gate(cart)).status).toBe("pass");
  });

  it("is stale from the start if the tree changed under it", async () => {
    const cart = project();
    const { receipt } = await cart.observe({ onProgress: () => cart.write({ "late.txt": "" }) });
    rmSync(join(cart.root, "late.txt"));
    expect([receipt.status, await axes(cart)]).toEqual(["fail", "CONFIRMED stale unknown"]);
  });

  it("holds when moved into the tree, and under a key only if that key signed it", async () => {
    const [cart, away] = [project(), tempFolder()];
    const [ours, theirs] = ["ours", "theirs"].map((name) => writeKeyPair(join(away, name)));
    await cart.observe({ out: join(away, "receipts"), sign: ours.privatePath });
    renameSync(join(away, "receipts"), cart.out);
    expect(await axes(cart, { keys: [loadPublicKey(ours.publicPath)] })).toBe("CONFIRMED current unknown");
    expect(await axes(cart, { keys: [loadPublicKey(theirs.publicPath)] })).toBe("not_run current unknown");
  });

  it("never comes from an evidence index", () => {
    const { open } = project({ "a.evidence-index.json": '{"observation":"CONFIRMED"}' });
    expect(getCoverageLedgers(open(), { evidenceIndex: "a.evidence-index.json" })).toMatchObject({
      execution: { entries: [{ observation: "not_run" }] },
      evidence_findings: [{ code: "evidence_index_not_counted" }],
    });
  });
});

it("has the gate warn of a criterion that got no obligation", () => {
  const product = PRODUCT.replace("## Success Metrics", "**AC-2:** Refunds add up.\n\n## Success Metrics");
  const { root } = project({ [SUBJECT]: product, [SPEC]: designedSpec(undefined, product) });
  expect(gateAssuranceSpecs({ root }).findings).toMatchObject([{ code: "criterion_not_read", severity: "warning" }]);
});

it("goes stale when a file changes that git tracks despite a .gitignore", async () => {
  const { root, write, observe, record } = project({ ".gitignore": "cart.mjs\n" });
  git(root, "init", "-q");
  git(root, "add", "--force", "cart.mjs");
  const status = async () => gateAssuranceSpecs({ root, requireObserved: await record() }).status;
  await observe();
  expect(await status()).toBe("pass");
  write({ "cart.mjs": "export const total = () => 0;" });
  expect(await status()).toBe("stale");
});

it("confirms nothing of a source that it could not read in full", () => {
  const { root } = project({ "locked/rates.mjs": "" });
  chmodSync(join(root, "locked"), 0);
  const [program, ...args] = [...UNPRIVILEGED, process.execPath, cliPath, "spec", "observe", SPEC, "--json"];
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ code: "path_unreadable" }]]);
});

it("proposes a spec that can be observed as it is, where a test cites the criterion", async () => {
  const { root, observe, read } = project(
    testing("for (const n of [1, 2]) test(`AC-1 adds $" + "{n}`, () => assert.equal(total(n, 3), n + 3));"),
  );
  for (const path of [SPEC, "counterfoil.json"]) rmSync(join(root, path));
  spawnSync(process.execPath, [cliPath, "spec", "propose", SUBJECT], { cwd: root });
  expect(read(SPEC)).toContain('"kind": "planted_mutant"');
  expect((await observe()).receipt).toMatchObject({ status: "pass", extensions: { mutants: [{ path: "cart.mjs" }] } });
});
