import { type Finding, groupBy } from "@counterfoil/core/internal";
import { definitionsOf, type SourceFile, type TestDefinition } from "@counterfoil/syntax/internal";
import type { Criterion, Spec } from "../model.js";
import { isWithin, type WrittenTest } from "../tests.js";
import { type Remark, remarksIn } from "./remarks.js";
import { type Citation, Resolver } from "./resolver.js";

/** A test that cites a criterion, where its source defines it. */
export interface CitingTest {
  file: string;
  /** The enclosing groups, and then the title. */
  names: string[];
  line: number;
}

/** A citation that links nothing. */
export interface CitationFinding extends Finding {
  code: "citation_ambiguous" | "citation_unknown";
  /** The paths of the specs that it may be about. Empty if nothing says. */
  specs: string[];
}

interface FileLinks {
  tests: Map<TestDefinition, Set<Criterion>>;
  /** All the file's comments and tags, which may name the spec that it is about. */
  context: string;
}

const SHOWN = 3;

/** The links between some specs' criteria and the tests that cite them. An id that fits several links none. */
export class Links {
  readonly #resolver: Resolver;
  readonly #files = new Map<string, FileLinks>();
  readonly #tests = new Map<Criterion, CitingTest[]>();
  readonly #unlinked = new Map<string, { path: string; citation: Citation }>();

  constructor(specs: readonly Spec[]) {
    this.#resolver = new Resolver(specs);
  }

  get findings(): CitationFinding[] {
    // One comment in a file settles all its doubts about the spec, so they make one finding.
    const doubts = groupBy([...this.#unlinked.values()], ({ path, citation }) =>
      specsOf(citation).length > 1 ? path : citation,
    );
    return [...doubts.values()].flatMap(([first, ...rest]) =>
      first
        ? findingOf(
            first.path,
            first.citation,
            rest.map(({ citation }) => citation),
          )
        : [],
    );
  }

  /** Whether a text may cite a criterion anywhere, so that it is worth parsing. It errs towards yes. */
  mayCite(text: string): boolean {
    // Names are too many to look for one by one.
    return this.#resolver.hasNames || this.#resolver.mentionsId(text);
  }

  /** Whether a file has a citation as data, as in a table of cases, which a run may put in the name of a test. */
  mayCiteWhenRun({ tests, root }: SourceFile): boolean {
    const titles = new Set(tests.flatMap(({ names }) => names));
    const isCiting = (text: string) =>
      !titles.has(text) &&
      this.#resolver.citationsIn({ kind: "title", text, line: 0 }, () => []).some(({ fits }) => fits.length > 0);
    const isComputed = tests.some(({ titlePattern, nodes }) => titlePattern || nodes.length > 1);
    const data = isComputed ? root.all("string").filter(({ parent }) => parent?.kind !== "statement") : [];
    return data.some(({ text }) => isCiting(text.slice(1, -1)));
  }

  /** Reads the citations in a file's test names, tags, docstrings and comments. */
  add(source: SourceFile): void {
    const remarks = remarksIn(source);
    const near = new Map<TestDefinition, Remark[]>(source.tests.map((test) => [test, []]));
    for (const remark of remarks.toSorted((a, b) => a.tests.length - b.tests.length))
      for (const test of remark.tests) near.get(test)?.push(remark);
    const context = remarks.flatMap(({ kind, text }) => (kind === "title" ? [] : text)).join("\n");
    const links = unlinked(source, context);
    this.#files.set(source.path, links);

    const citedBy = ({ tests, ...remark }: Remark) => {
      // Only what holds for all the remark's tests can say which spec it means.
      const shared = () =>
        (tests[0] ? (near.get(tests[0]) ?? []) : []).filter((each) => each.tests.length >= tests.length);
      const contexts = () => [...shared().map(({ text }) => text), context];
      return this.#settle(source.path, this.#resolver.citationsIn(remark, contexts));
    };
    const speaking = remarks.filter(({ tests }) => tests.length > 0).sort((a, b) => a.tests.length - b.tests.length);
    for (const remark of speaking.filter(({ isHeader }) => !isHeader)) {
      const cited = citedBy(remark);
      for (const test of remark.tests) for (const criterion of cited) links.tests.get(test)?.add(criterion);
    }
    for (const remark of speaking.filter(({ isHeader }) => isHeader)) {
      const sets = remark.tests.flatMap((test) => links.tests.get(test) ?? []);
      const cited = citedBy(remark).filter((criterion) => !sets.some((set) => set.has(criterion)));
      for (const set of sets.filter(({ size }) => size === 0)) for (const criterion of cited) set.add(criterion);
    }
    for (const [{ names, line }, criteria] of links.tests) {
      for (const criterion of criteria)
        this.#tests.set(criterion, [...this.testsOf(criterion), { file: source.path, names, line }]);
    }
  }

  /** Links a test, with its subtests, as a citation would. If its file is to be added, add that first. */
  confirm(criterion: Criterion, { source, definition }: WrittenTest): void {
    const links = this.#files.get(source.path) ?? unlinked(source);
    this.#files.set(source.path, links);
    for (const test of source.tests.filter((each) => isWithin(each, definition))) {
      if (links.tests.get(test)?.has(criterion)) continue;
      links.tests.get(test)?.add(criterion);
      this.#tests.set(criterion, [
        ...this.testsOf(criterion),
        { file: source.path, names: test.names, line: test.line },
      ]);
    }
  }

  /** The tests that are linked to it in the files added so far. */
  testsOf(criterion: Criterion): CitingTest[] {
    return this.#tests.get(criterion) ?? [];
  }

  /** What a test cites, given as a runner reports it: through its source, and through a name that the run filled in. */
  criteriaOf({ file = "", names = [] }: { file?: string; names?: string[] }): Criterion[] {
    const links = this.#files.get(file);
    const defined = definitionsOf([...(links?.tests.keys() ?? [])], names);
    const sets = defined.map(({ definition }) => links?.tests.get(definition) ?? new Set<Criterion>());
    // Of tests that a report cannot tell apart, one may not borrow the citation of another.
    const inSource = [...(sets[0] ?? [])].filter((criterion) => sets.every((set) => set.has(criterion)));
    const written = new Set(defined.flatMap(({ definition }) => definition.names));
    const inNames = names.flatMap((text, at) => {
      if (written.has(text)) return [];
      const remark = { kind: at === names.length - 1 ? "title" : "group", text, line: 0 } as const;
      const contexts = () => [[file, ...names].join("\n"), links?.context ?? ""];
      return this.#settle(file, this.#resolver.citationsIn(remark, contexts), defined.length === 0);
    });
    return [...new Set([...inSource, ...inNames])];
  }

  #settle(path: string, citations: Citation[], reports = true): Criterion[] {
    return citations.flatMap((citation) => {
      const { fits, isAmbiguous, line, written } = citation;
      if (fits.length > 0 && !isAmbiguous)
        return fits.flatMap(({ criterion }) => [
          criterion,
          ...this.#resolver.alsoProvedBy(criterion).map((each) => each.criterion),
        ]);
      if (reports) this.#unlinked.set(JSON.stringify([path, line, written]), { path, citation });
      return [];
    });
  }
}

const unlinked = ({ tests }: SourceFile, context = ""): FileLinks => ({
  tests: new Map(tests.map((test) => [test, new Set()])),
  context,
});

const specsOf = ({ fits }: Citation) => [...new Set(fits.map(({ spec }) => spec.path))];

const listed = (items: string[]) =>
  items.slice(0, SHOWN).join(", ") + (items.length > SHOWN ? ` and ${items.length - SHOWN} more` : "");

function findingOf(path: string, citation: Citation, alike: Citation[]): CitationFinding {
  const { written, line, fits, named = [] } = citation;
  const place = { severity: "warning", ...(path && { path }), ...(line > 0 && { line }) } as const;
  if (fits.length === 0) {
    const specs = named.map((spec) => spec.path);
    const where = specs.length > 0 ? `of ${specs.join(" or ")}` : "of any spec that the test can mean";
    return { code: "citation_unknown", ...place, message: `"${written}" is no criterion ${where}`, specs };
  }
  const specs = [...new Set([citation, ...alike].flatMap(specsOf))];
  const others = [...new Set(alike.map((each) => `"${each.written}"`))].filter((each) => each !== `"${written}"`);
  const message = [
    `"${written}" fits ${listed(fits.map(({ spec, criterion }) => `${spec.path}:${criterion.line}`))}, so it links none`,
    ...(others.length > 0 ? [`the same holds for ${listed(others)}`] : []),
    specs.length > 1
      ? 'name the spec in a comment in this file, as "Spec: PATH"'
      : "give each an id or name of its own",
  ];
  return { code: "citation_ambiguous", ...place, message: message.join("; "), specs };
}
