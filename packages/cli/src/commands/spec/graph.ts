import { getObligationGraph, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { columns } from "./columns.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: ROOT_FLAG,
  example: "spec graph docs/checkout.assurance-spec.md",
  run({ flags, operands: [path] }) {
    const graph = getObligationGraph(openAssuranceSpec(path, flags));
    const nodes = new Map(graph.nodes.map((node) => [node.obligation_id, node]));
    const rows = graph.design_order
      .flatMap((id) => nodes.get(id) ?? [])
      .map(({ obligation_id, status, waits_on, activation_gate }) => [
        obligation_id,
        status,
        waits_on.length > 0 ? `waits on ${waits_on.join(", ")}` : (activation_gate ?? ""),
      ]);
    return { exit: EXIT.ok, json: graph, stdout: columns(rows) };
  },
});
