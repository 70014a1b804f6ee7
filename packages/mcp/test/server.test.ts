import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { treeDigest } from "@counterfoil/snapshot/internal";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
import { cliPath, counterfoil, git, tempRepo, writeFiles } from "#support";
import { ADDER, BROKEN } from "../../../test/support/adder.js";
import { shop, WEAKENED } from "../../../test/support/shop.js";
import { agentRun, RUN } from "../../agent-run/test/runs.js";
import { project, SPEC } from "../../assurance/test/project.js";

async function connect(root, options, ...flags) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, "mcp", "--root", root, ...flags],
      env: process.env,
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name, args = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    const value = JSON.parse(content[0].text);
    expect(isError, name).toBe(value.ok === false);
    return value;
  };
  return { client, call };
}

it("answers every tool that it lists, and changes nothing", async () => {
  const cart = project({ [RUN]: agentRun({ "AC-1": "passed" }) });
  await cart.observe();
  const before = await treeDigest(cart.root);
  const { client, call } = await connect(cart.root);
  const [path, receipts] = [SPEC, "receipts"];
  const pin = await call("begin_assurance_session", { path });
  const expected = {
    ingest_agent_run: [{ path: RUN }, { proof_rung: "self_report" }],
    begin_assurance_session: [{ path }, { subject_binding: "bound" }],
    check_assurance_session: [{ path, pin }, { status: "unchanged" }],
    list_assurance_specs: [{}, [{ path, valid: true }]],
    get_assurance_spec: [{ path }, { gates: [{ id: "GATE" }] }],
    validate_assurance_spec: [{ path }, { valid: true }],
    get_subject_binding: [{ path }, { subject_status: "bound", current_revision: 1 }],
    get_obligations: [{ path, status: "ready" }, [{ id: "AO-AC-1-01" }]],
    get_obligation: [{ path, obligation_id: "AO-AC-1-01" }, { design_status: "ready" }],
    get_seams: [{ path }, { count: 0 }],
    get_environments: [{ path }, { referenced_environments: [{ id: "LOCAL" }, { id: "STAGING" }] }],
    get_gates: [{ path }, { gates: [{ arms: ["AO-AC-1-01"] }] }],
    get_obligation_graph: [{ path }, { design_order: ["AO-AC-1-01"] }],
    get_coverage_ledgers: [
      { path, receipts },
      { execution: { entries: [{ observation: "CONFIRMED", receipt: expect.stringMatching(/^receipts\//) }] } },
    ],
    get_evidence_checklist: [{ path, receipts }, { criteria: [{ obligations: [{ freshness: "current" }] }] }],
    check_completion_claim: [
      { path, claim: "Done." },
      { claim_evaluated: false, obligations: [{ axes: { observation: "not_run" } }] },
    ],
    get_typed_gaps: [{ path }, { count: 5 }],
    get_repository_inventory: [{}, { state: "not_git", candidates_not_proof: true }],
    list_receipts: [{}, { receipts: [{ kind: "observation.v1", status: "pass", intact: true }] }],
    verify_receipts: [{ against_root: true }, { status: "pass", source: "pass" }],
    check_path_in_scope: [
      { path: "docs/a.md", declare: "src,tests" },
      { judgement: "undeclared", in_scope: false },
    ],
    explain_code: [{ code: "test_bent" }, { explanations: [{ code: "test_bent" }] }],
    get_unproven_criteria: [{}, { total: 1, confirmed: 0, criteria: [{ id: "AC-1", observation: "not_run" }] }],
  };
  const { tools } = await client.listTools();
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual(
    Object.keys(expected),
  );
  for (const [name, [args, result]] of Object.entries(expected))
    expect(await call(name, args), name).toMatchObject(result);
  expect(await treeDigest(cart.root)).toBe(before);
});

it("refuses paths that leave the root, and bad arguments, by code", async () => {
  const [{ root }, outside] = [
    project({ "counterfoil.json": '{"declare":["src"],"deny":["secrets"]}', "secrets/a": "", "src/b": "" }),
    project(),
  ];
  symlinkSync(outside.root, join(root, "link"));
  symlinkSync("../secrets", join(root, "src/door"));
  const { call } = await connect(root);
  const refusals = [
    ["get_gates", { path: `link/${SPEC}` }, "path_outside_root"],
    ["get_gates", { path: SPEC, root: "link" }, "invalid_argument"],
    ["get_gates", { path: `no-${SPEC}` }, "file_not_found"],
    ["get_gates", { path: 7 }, "invalid_argument"],
    ["get_obligations", { path: SPEC, criterion: "AC-1" }, "invalid_argument"],
    ["get_coverage_ledgers", { path: SPEC, receipts: "link/receipts" }, "path_outside_root"],
    ["list_receipts", { path: "link" }, "path_outside_root"],
    ["verify_receipts", { path: "../receipts" }, "path_outside_root"],
    ["check_path_in_scope", { path: "link/a" }, "path_outside_root"],
  ];
  for (const [name, args, code] of refusals) expect(await call(name, args), name).toMatchObject({ ok: false, code });
  expect(await call("list_assurance_specs")).toHaveLength(1);
  expect(await call("check_path_in_scope", { path: "src/door/a" })).toMatchObject({ judgement: "denied" });
});

it("judges a path by the open begin, not by a configuration edited since", async () => {
  const { root, write } = project();
  counterfoil(["begin", "--task", "docs", "--declare", "docs", "--ignore", "*.log"], { cwd: root });
  write({ "counterfoil.json": '{"declare":["**"]}' });
  const { call } = await connect(root);
  const judgements = { "docs/a.md": "allowed", "cart.mjs": "undeclared", "debug.log": "ignored" };
  for (const [path, judgement] of Object.entries(judgements))
    expect(await call("check_path_in_scope", { path })).toMatchObject({ judgement });
});

it("serves a client that asks for the newest protocol", async () => {
  const { client, call } = await connect(project().root, { versionNegotiation: { mode: "auto" } });
  expect(client.getNegotiatedProtocolVersion() >= "2026").toBe(true);
  expect(await call("get_seams", { path: SPEC })).toMatchObject({ count: 0 });
});

it("answers malformed lines with an error, keeps serving, and finishes its answers when the input ends", () => {
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const lines = [
    request(1, "initialize", {
      protocolVersion: "2024-11-05",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    }),
    "not json",
    "[]",
    "",
    "x".repeat(5 * 2 ** 20),
    '{"jsonrpc":"2.0","id":2}',
    request(3, "tools/call", { name: "admit" }),
    request(4, "tools/call", {}),
    request(5, "no/such"),
    request(6, "tools/call", { name: "get_coverage_ledgers", arguments: { path: SPEC, receipts: "receipts" } }),
  ];
  const { status, stdout } = counterfoil(["mcp"], { cwd: project().root, input: lines.join("\r\n") });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(status).toBe(0);
  expect(
    answers
      .map(({ id, error, result }) => `${id} ${error?.code ?? result.protocolVersion ?? result.content[0].type}`)
      .sort(),
  ).toEqual([
    "1 2024-11-05",
    "2 -32600",
    "3 -32601",
    "4 -32602",
    "5 -32601",
    "6 text",
    "null -32600",
    "null -32600",
    "null -32700",
  ]);
});

it("checks a change only with --allow-run, takes no command, and leaves nothing in the project", async () => {
  const root = tempRepo(ADDER);
  writeFiles(root, BROKEN);
  await expect((await connect(root)).call("check_change")).rejects.toThrow(/no tool named/);
  const { client, call } = await connect(root, undefined, "--allow-run");
  const writers = (await client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint);
  expect(writers.map(({ name }) => name)).toEqual(["check_change", "list_tests_reaching"]);
  expect(await call("check_change", { command: "true" })).toMatchObject({ code: "invalid_argument" });
  expect(await call("check_change")).toMatchObject({
    status: "fail",
    tests: { broken: [expect.stringContaining("adds")] },
  });
  expect(git(root, "status", "--short")).toBe(" M add.js");
});

it("judges as strictly as CI does, with progress, and gives each finding's proof", async () => {
  const root = tempRepo(shop());
  writeFiles(root, WEAKENED);
  const { client } = await connect(root, undefined, "--allow-run");
  const notes = [];
  const { content } = await client.callTool({ name: "check_change" }, { onprogress: (note) => notes.push(note) });
  expect(JSON.parse(content[0].text)).toMatchObject({
    status: "fail",
    findings: [
      {
        ...{ code: "tests_weakened", needs: "fix_or_approval", test: "test/prices.test.js::net" },
        patch: expect.stringContaining("-exports.net"),
        output: expect.stringContaining("== 4"),
        remedy: expect.stringContaining("Put back"),
      },
    ],
    changed_tests: [{ before: ["equal(prices.net(5), 4);"], after: ["ok(prices.net(5));"] }],
  });
  expect(notes.map(({ progress }) => progress)).toEqual(notes.map((_, at) => at + 1));
  expect(notes.map(({ message }) => message).join()).toMatch(/testing the head.*trying mutants/);
});

it("lists the tests that reach a file or a line", async () => {
  const { call } = await connect(
    tempRepo({ ...shop(), "idle.js": "exports.f = (a) => a + 1;\n" }),
    undefined,
    "--allow-run",
  );
  const reaching = async (path, line) => {
    const { tests, code } = await call("list_tests_reaching", { path, line });
    return code ?? tests.map((id) => id.replace(/.*::/, "")).sort();
  };
  expect(await reaching("prices.js")).toHaveLength(5);
  expect(await reaching("./prices.js", 4)).toEqual(["legacy keeps"]);
  expect(await reaching("prices.js", 5)).toEqual(["legacy doubles", "legacy keeps"]);
  expect([await reaching("idle.js"), await reaching("prices.js", 99), await reaching("../a.js")]).toEqual([
    [],
    "usage",
    "path_outside_root",
  ]);
});
