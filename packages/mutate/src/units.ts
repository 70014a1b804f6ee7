import { groupBy } from "@counterfoil/core";
import { createRedactor, findCredentials } from "@counterfoil/redact";
import { languageOf, nameOf, namesIn, parseSource, type SourceFile, type SyntaxNode } from "@counterfoil/syntax";
import type { Mutant } from "./mutant.js";
import { planMutants } from "./plan.js";

/** A function, a constant or a class's own fields, with the mutants that can be planted in it. */
export interface Unit {
  name: string;
  source: SourceFile;
  node: SyntaxNode;
  mutants: Mutant[];
  /** The names by which other code comes to run it. */
  calledAs: string[];
}

/** The code in which faults may be planted. */
export interface ProductCode {
  /** The files to search for what a test runs. */
  paths(): Promise<readonly string[]>;
  read(path: string): Promise<string | undefined>;
  /** A file that the caller has parsed already. */
  parsed?(path: string): SourceFile | undefined;
}

/** Methods that a language calls without naming them. */
const IMPLICIT = /^(__\w+__|constructor|toString|toJSON|valueOf|String|Error|(Unm|M)arshal\w+)$/;

/** The outermost functions and assignments. */
export function definitionsIn(root: SyntaxNode): SyntaxNode[] {
  const isDefinition = (node: SyntaxNode) =>
    (node.kind === "function" && nameOf(node) !== undefined) || node.kind === "assignment";
  const holdsClass = (node: SyntaxNode) =>
    node.kind === "assignment" && /^(module\.exports|exports)$/.test(node.parts[0]?.text ?? "");
  const isOuter = (node: SyntaxNode) => isDefinition(node) && !holdsClass(node);
  return root
    .walk((node) => !isOuter(node))
    .filter(isOuter)
    .map((node) =>
      node.kind === "assignment" && node.parts.at(-1)?.kind === "function" ? (node.parts.at(-1) ?? node) : node,
    );
}

/** A mutant's description quotes its code without the variable's name, which the redactor needs to spot a secret. */
function withoutSecrets(mutants: Mutant[], text: string): Mutant[] {
  const [secrets, lines, redactor] = [findCredentials(text), text.split("\n"), createRedactor({ env: {} })];
  const isMasked = (line = "") => redactor.text(line) !== line;
  return mutants.filter(
    ({ start, end, kind, line }) =>
      !secrets.some((each) => each.start < end && start < each.end) &&
      !(kind === "constant" && isMasked(lines[line - 1])),
  );
}

function unitsOf(source: SourceFile): Unit[] {
  const mutants = withoutSecrets(planMutants(source), source.text);
  const isExported = (node: SyntaxNode) =>
    node.kind === "function" && /^(module\.exports =|export default)/.test(node.parent?.text.slice(0, 20) ?? "");
  const nodes = [...new Set([...definitionsIn(source.root), ...source.root.all("function").filter(isExported)])];
  return nodes
    .filter((node) => !source.isTestOnly(node))
    .map((node) => {
      const name = nameOf(node) ?? "default";
      const holder = node.enclosing("class");
      const owner = node.child("receiver")?.all("identifier").at(-1)?.text ?? (holder && nameOf(holder));
      const isImplicit = IMPLICIT.test(name) || node.kind === "assignment" || holder?.child("trait") !== undefined;
      const calledAs = [
        name,
        ...(owner && isImplicit ? [owner] : []),
        ...(isExported(node) ? [`default ${source.path}`] : []),
      ];
      return {
        name,
        source,
        node,
        calledAs,
        mutants: mutants.filter(({ start }) => node.start <= start && start < node.end),
      };
    });
}

/** A statement at the top of a file that calls something, such as one that starts a script or registers a handler. */
function looseUnitsOf(source: SourceFile, units: Unit[]): Unit[] {
  const known = new Set(units.flatMap(({ mutants }) => mutants.map(({ start }) => start)));
  const mutants = withoutSecrets(planMutants(source), source.text).filter(({ start }) => !known.has(start));
  return source.root.parts
    .filter((node) => !units.some((unit) => node.contains(unit.node)) && !source.isTestOnly(node))
    .filter((node) => node.kind !== "import" && node.all("call").length > 0)
    .map((node) => {
      const own = mutants.filter(({ start }) => node.start <= start && start < node.end);
      return { name: `line ${node.line}`, source, node, calledAs: [], mutants: own };
    });
}

const isCalledFromOutside = ({ name, node }: Unit) =>
  /^(main|default|handler|ServeHTTP|GET|POST|PUT|PATCH|DELETE)$/.test(name) ||
  node.parent?.type === "decorated_definition";

const family = (path: string) => languageOf(path)?.replace("typescript", "javascript");

/** The product's code, looked up by name. Names can be ambiguous, so it errs towards too much. */
export class Units {
  readonly #code: ProductCode;
  readonly #byPath = new Map<string, Unit[]>();
  readonly #entryPoints = new Map<string, Unit[]>();
  #texts: Map<string, string> | undefined;

  constructor(code: ProductCode) {
    this.#code = code;
  }

  async in(path: string): Promise<Unit[]> {
    let units = this.#byPath.get(path);
    if (!units) {
      const source =
        this.#code.parsed?.(path) ??
        (await parseSource(path, this.#texts?.get(path) ?? (await this.#code.read(path)) ?? ""));
      units = source ? unitsOf(source) : [];
      this.#byPath.set(path, units);
    }
    return units;
  }

  /** The code of a file that can run though no other code names it. */
  async entryPointsIn(path: string): Promise<Unit[]> {
    let entries = this.#entryPoints.get(path);
    if (!entries) {
      const units = await this.in(path);
      const source = units[0]?.source ?? (await parseSource(path, (await this.#code.read(path)) ?? ""));
      entries = source ? [...units.filter(isCalledFromOutside), ...looseUnitsOf(source, units)] : [];
      this.#entryPoints.set(path, entries);
    }
    return entries;
  }

  /** What some test code can run: first what it names, then what those name, and so on. */
  async reachedFrom(test: SourceFile, nodes: SyntaxNode[]): Promise<Unit[][]> {
    const levels: Unit[][] = [];
    const [asked, seen] = [new Set<string>(), new Set<Unit>()];
    let names = [...withHelpers(test, nodes), ...(await this.#defaultsUsedBy(test))];
    while (names.length > 0) {
      for (const name of names) asked.add(name);
      const level = (await this.#named(new Set(names), test.path)).filter((unit) => !seen.has(unit));
      for (const unit of level) seen.add(unit);
      if (level.length > 0) levels.push(level);
      names = [...namesIn(...level.map(({ node }) => node))].filter((name) => !asked.has(name));
    }
    return levels;
  }

  /** A module's default export goes by whatever name the test gives it. */
  async #defaultsUsedBy(test: SourceFile): Promise<string[]> {
    if (family(test.path) !== "javascript") return [];
    const { stems } = surroundingsOf(test);
    const paths = [...(await this.#candidates()).keys()];
    return paths.filter((each) => stems.some((stem) => each.includes(stem))).map((each) => `default ${each}`);
  }

  async #named(names: Set<string>, from: string): Promise<Unit[]> {
    const found: Unit[] = [];
    for (const [path, text] of await this.#candidates()) {
      if (family(path) !== family(from)) continue;
      if (!this.#byPath.has(path) && !names.has(`default ${path}`) && ![...names].some((name) => text.includes(name)))
        continue;
      found.push(...(await this.in(path)).filter(({ calledAs }) => calledAs.some((name) => names.has(name))));
    }
    return found;
  }

  async #candidates(): Promise<Map<string, string>> {
    if (this.#texts) return this.#texts;
    this.#texts = new Map();
    for (const path of await this.#code.paths()) this.#texts.set(path, (await this.#code.read(path)) ?? "");
    return this.#texts;
  }
}

/** What a file holds beside its tests. */
function readSurroundings(test: SourceFile) {
  const isHook = (node: SyntaxNode) => /^(before(Each|All)?|set_?up\w*)$/i.test(nameOf(node) ?? "");
  const isInline = test.tests.some(({ nodes: [node] }) => node && test.isTestOnly(node));
  const isImport = (node: SyntaxNode) => node.kind === "assignment" && /\b(require|import)\(/.test(node.text);
  const helpers = definitionsIn(test.root).filter((node) => !isImport(node) && (!isInline || test.isTestOnly(node)));
  const renamed = test.root
    .walk()
    .filter(({ type }) => /^(aliased_import|import_specifier|use_as_clause|pair_pattern)$/.test(type));
  const named = [
    ...helpers.filter((node) => !node.enclosing("function")).map((node) => ({ name: nameOf(node), node })),
    ...renamed.map((node) => ({ name: node.parts.at(-1)?.text, node })),
  ];
  const stems = test.root
    .all("string")
    .flatMap(({ text }) => (/^.\./.test(text) ? text.slice(1, -1).replace(/^.*\/|\.\w*$|^\.+$/g, "") || "index" : []));
  return {
    hooks: [...test.root.all("call"), ...helpers].filter(isHook),
    byName: groupBy(named, ({ name }) => name),
    stems,
  };
}

const surroundings = new WeakMap<SourceFile, ReturnType<typeof readSurroundings>>();

/** A file may have hundreds of tests, and each asks. */
function surroundingsOf(test: SourceFile) {
  const known = surroundings.get(test) ?? readSurroundings(test);
  surroundings.set(test, known);
  return known;
}

/** The names in some test code, and in the helpers, tables, hooks and loops of its file that feed it. */
function withHelpers(test: SourceFile, nodes: SyntaxNode[]): Set<string> {
  const { hooks, byName } = surroundingsOf(test);
  const names = namesIn(...nodes, ...hooks, ...nodes.flatMap((node) => node.enclosing("loop") ?? []));
  // A set's iterator also visits what is added on the way.
  for (const name of names)
    for (const inner of namesIn(...(byName.get(name) ?? []).map(({ node }) => node))) names.add(inner);
  return names;
}
