// Stands before jest-circus. A file is collected once, and its tests then run again for each request that names it.
import { createRequire } from "node:module";
import { isSelected, messageOf, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";
import { type Asked, Server, type Turn } from "../../serving/server.js";
import { theSwitch } from "../../serving/switch.js";

interface Test {
  type: "test";
  name: string;
  errors: unknown[];
  status?: string;
  failing?: boolean;
}

interface Block {
  type: "describeBlock";
  name: string;
  children: (Block | Test)[];
  hooks: { type: string }[];
}

interface State {
  rootDescribeBlock: Block;
  unhandledErrors: unknown[];
  testTimeout: number;
}

type Event = { name: string; describeBlock?: Block; test?: Test };

interface Environment {
  global: object;
  handleTestEvent?(event: Event, state: State): unknown;
}

/** The file's blocks are fixed before it runs, so it gets this many empty ones. Each takes one request. */
const SLOTS = 1000;
const server = Server.of("jest");

export default function adapt(
  ...args: [unknown, { displayName?: { name: string } }, Environment, ...unknown[]]
): unknown {
  const [, config, environment] = args;
  const theirs = environment.handleTestEvent?.bind(environment);
  const ours = server && serving(server, environment, config.displayName?.name);
  environment.handleTestEvent = async (event, state) => {
    await theirs?.(event, state);
    await ours?.(event, state);
  };
  const path = process.env.COUNTERFOIL_JEST_ADAPTER ?? "";
  const loaded = createRequire(path)(path);
  return (loaded.default ?? loaded)(...args);
}

function serving(server: Server, environment: Environment, project: string | undefined) {
  const slots = new Set<Block | undefined>();
  let collected: Pick<Block, "children" | "hooks">;
  let waiting: (() => Promise<Asked | undefined>) | undefined = async () => server.current();
  let current: { request: Asked; turn: Turn; tests: Map<Test, string[]> } | undefined;

  /** Copies of the tests that are asked for, in copies of their blocks. Each keeps its parent, and so its hooks. */
  function chosen(
    children: Block["children"],
    path: string[],
    request: Asked,
    tests: Map<Test, string[]>,
  ): Block["children"] {
    return children.flatMap((child): Block["children"] => {
      const names = [...path, child.name];
      if (child.type === "describeBlock") {
        const inner = chosen(child.children, names, request, tests);
        return inner.length > 0 ? [{ ...child, children: inner }] : [];
      }
      if (!isSelected(request.selection, request.file, names)) return [];
      const copy = { ...child, errors: [], retryReasons: [], concurrent: false, timeout: request.ms };
      tests.set(copy, names);
      return [copy];
    });
  }

  async function begin(slot: Block, state: State): Promise<void> {
    const request = await waiting?.();
    waiting = undefined;
    // Jest would take longer over the blocks that are left than it did to load the file.
    if (!request) return void state.rootDescribeBlock.children.splice(0);
    const tests = new Map<Test, string[]>();
    Object.assign(slot, { children: chosen(collected.children, [], request, tests), hooks: collected.hooks });
    Object.assign(state, { unhandledErrors: [], testTimeout: request.ms });
    Reflect.get(environment.global, Symbol.for("$$jest-matchers-object"))?.state?.snapshotState?._counters?.clear();
    current = { request, tests, turn: server.begin(request) };
    theSwitch()?.mark([]);
  }

  function finish(
    slot: Block,
    { unhandledErrors }: State,
    { request, turn, tests }: NonNullable<typeof current>,
  ): void {
    const [file, causeOf] = [request.file, (error: unknown) => [error].flat().find(Boolean)];
    for (const [{ errors, status, failing }, names] of tests) {
      const failure = errors.length > 0 && {
        message: messageOf(causeOf(errors[0])),
        trace: traceOf(causeOf(errors[0])),
      };
      const outcome: ReportedTest["outcome"] = failure
        ? "failed"
        : status === "done" && !failing
          ? "passed"
          : "skipped";
      turn.write({ test: { file, project, names, outcome, ...failure } });
    }
    for (const message of unhandledErrors.splice(0).map(causeOf).map(messageOf))
      turn.write({ test: { file, project, names: [], outcome: "failed", group: "ran", message } });
    turn.write({ end: true });
    turn.finish();
    Object.assign(slot, { children: [], hooks: [] });
    current = undefined;
    waiting = async () => {
      const next = request.fresh ? undefined : await server.next();
      if (next?.file === file && !next.fresh) return next;
      if (next) server.putBack();
      return undefined;
    };
  }

  return async ({ name, describeBlock: block, test }: Event, state: State) => {
    if (name === "run_start") {
      const root = state.rootDescribeBlock;
      const isForAll = ({ type }: { type: string }) => type.endsWith("All");
      collected = { children: root.children, hooks: root.hooks.filter(isForAll) };
      root.hooks = root.hooks.filter((hook) => !isForAll(hook));
      root.children = Array.from({ length: SLOTS }, () => ({
        ...root,
        parent: root,
        children: [],
        hooks: [],
        tests: [],
      }));
      for (const slot of root.children) slots.add(slot as Block);
    }
    if (name === "run_describe_start" && block && slots.has(block)) await begin(block, state);
    if (name === "run_describe_finish" && block && slots.has(block) && current) finish(block, state, current);
    if (name === "test_start" || name === "test_done")
      theSwitch()?.mark((name === "test_start" && test && current?.tests.get(test)) || []);
  };
}
