import type { OpenSpec } from "../open.js";

interface GraphNode {
  obligation_id: string;
  status: "blocked" | "gated" | "designable_now";
  waits_on: string[];
  activation_gate: string | null;
}

/** The order in which obligations can be designed, from their declared dependencies alone. */
export function getObligationGraph({ document }: OpenSpec) {
  const nodes = document.obligations.map(({ id, dependency_refs, activation_gate = null }): GraphNode => {
    const waits_on = [...new Set(dependency_refs)];
    const status = waits_on.length > 0 ? "blocked" : activation_gate ? "gated" : "designable_now";
    return { obligation_id: id, status, waits_on, activation_gate };
  });
  const having = (status: GraphNode["status"]) => nodes.filter((node) => node.status === status);
  return {
    designable_now: having("designable_now").map(({ obligation_id }) => obligation_id),
    blocked: having("blocked").map(({ obligation_id, waits_on }) => ({ obligation_id, waits_on })),
    gated: having("gated").map(({ obligation_id, activation_gate }) => ({ obligation_id, activation_gate })),
    design_order: designOrder(nodes),
    nodes,
    edges: nodes.flatMap(({ obligation_id, waits_on }) => waits_on.map((to) => ({ from: obligation_id, to }))),
    // Part of the format's result. A valid spec has no dangling or cyclic edge to warn of.
    warnings: [],
    message: "This orders the design work. It says nothing of what has run.",
  };
}

/** Always takes the earliest obligation whose dependencies are all placed. */
function designOrder(nodes: GraphNode[]): string[] {
  const tasks = nodes.map((node, index) => ({ id: node.obligation_id, index, waiting: node.waits_on.length }));
  const dependents = new Map(tasks.map(({ id }): [string, typeof tasks] => [id, []]));
  for (const task of tasks) for (const id of nodes[task.index]?.waits_on ?? []) dependents.get(id)?.push(task);

  // Kept with the earliest last, so that taking it is a pop.
  const free = tasks.filter(({ waiting }) => waiting === 0).reverse();
  const order: string[] = [];
  for (let next = free.pop(); next; next = free.pop()) {
    order.push(next.id);
    for (const task of dependents.get(next.id) ?? []) {
      if (--task.waiting === 0) free.splice(countLater(free, task.index), 0, task);
    }
  }
  return order;
}

function countLater(descending: { index: number }[], index: number): number {
  let [low, high] = [0, descending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((descending[middle]?.index ?? 0) > index) low = middle + 1;
    else high = middle;
  }
  return low;
}
