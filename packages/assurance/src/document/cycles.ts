interface Visit {
  id: string;
  order: number;
  lowest: number;
  onStack: boolean;
  unvisited: Iterator<string>;
}

/** The strongly connected groups of two or more, by Tarjan's method. It keeps its own stack, so depth is no limit. */
export function findCycles(edges: Map<string, string[]>): string[][] {
  const visits = new Map<string, Visit>();
  const stack: Visit[] = [];
  const trail: Visit[] = [];
  const cycles: string[][] = [];
  const enter = (id: string) => {
    const visit = {
      id,
      order: visits.size,
      lowest: visits.size,
      onStack: true,
      unvisited: (edges.get(id) ?? []).values(),
    };
    visits.set(id, visit);
    stack.push(visit);
    trail.push(visit);
  };
  const leave = (visit: Visit) => {
    trail.pop();
    const parent = trail.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest !== visit.order) return;
    const group = stack.splice(stack.lastIndexOf(visit));
    for (const member of group) member.onStack = false;
    if (group.length > 1) cycles.push(group.map(({ id }) => id));
  };

  for (const start of edges.keys()) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const next = visit.unvisited.next();
      const seen = next.done ? undefined : visits.get(next.value);
      if (next.done) leave(visit);
      else if (!seen) enter(next.value);
      else if (seen.onStack) visit.lowest = Math.min(visit.lowest, seen.order);
    }
  }
  return cycles;
}
