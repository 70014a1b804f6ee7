import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  bindAssuranceReviewAnnotation,
  getObligationGraph,
  parseAssuranceReviewAnnotation,
  parseAssuranceSpec,
  serializeAssuranceReviewAnnotation,
  serializeAssuranceSpec,
  THIN_SECTION_WORD_COUNT,
  validateAssuranceSpec,
} from "@counterfoil/assurance/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { repoRoot } from "#support";
import { mutationsOf, SAVED_FORMS } from "../../../test/support/mutations.js";
import { designedSpec } from "./project.js";

const clean = designedSpec();
const corpus = (path) => readFileSync(join(repoRoot, "conformance", path), "utf8");
const rewritten = (text) => serializeAssuranceSpec(parseAssuranceSpec(text));
const lineAt = (text, { line }) => text.split("\n")[line - 1].trim();

describe("reading", () => {
  it.each(Object.entries(SAVED_FORMS))("gives the same data and warnings with %s", (_, save) => {
    const { document, warnings } = validateAssuranceSpec(save(clean));
    expect(warnings).toEqual(validateAssuranceSpec(clean).warnings);
    expect(serializeAssuranceSpec(document)).toBe(clean);
  });

  it("reports faults of every stage together, each on its line", () => {
    const text = clean
      .replace('"proposed"', '"draft"')
      .replace('"required"', '"optional"')
      .replace("## Assurance Scope", "## Assurance scope")
      .replace('"expression"', '"id": "X",\n"expression"');
    const { errors } = validateAssuranceSpec(text);
    expect(errors.map((error) => [error.code, lineAt(text, error)])).toEqual([
      ["invalid_frontmatter", 'lifecycle_state: "draft"'],
      ["unsupported_section", "## Assurance scope"],
      ["missing_required_section", "## Risk Model"],
      ["invalid_structured_block", '"disposition": "optional",'],
      ["invalid_structured_block", '"id": "GATE"'],
    ]);
    expect(() => parseAssuranceSpec(text)).toThrow(expect.objectContaining({ code: "invalid_frontmatter", errors }));
  });

  it.each([
    ["an empty file", "", "missing_frontmatter"],
    ["a heading of millions of parts", `${clean}## custom${"-a".repeat(5e6)}!`, "invalid_assurance_spec"],
  ])("gives %s one error", (_, text, code) => {
    expect(validateAssuranceSpec(text).errors).toMatchObject([{ code }]);
  });

  it("warns of a misspelled key, and keeps it", () => {
    const text = clean.replace('"technique"', '"tecnique"');
    const warning = validateAssuranceSpec(text).warnings.at(-1);
    expect(warning.message).toContain('did you mean "technique"');
    expect(lineAt(text, warning)).toBe('"tecnique": "deterministic_test",');
    expect(rewritten(text)).toBe(text);
  });

  it.each([
    ["word ".repeat(THIN_SECTION_WORD_COUNT), undefined],
    [`${"word ".repeat(THIN_SECTION_WORD_COUNT - 1)} 1. (2) - #`, "thin_required_section"],
    ["**TBD.**", "empty_required_section"],
    ["", "empty_required_section"],
  ])("judges the narrative %j", (content, code) => {
    const { warnings } = validateAssuranceSpec(designedSpec(({ sections }) => Object.assign(sections[1], { content })));
    expect(warnings.find(({ path }) => path === "sections.subject")?.code).toBe(code);
  });

  it("answers any mutation with located errors, or with a document that survives a rewrite", () => {
    fc.assert(
      fc.property(mutationsOf(clean), (text) => {
        const { document, errors } = validateAssuranceSpec(text);
        expect(errors.length > 0).toBe(document === undefined);
        expect(errors.every(({ line }) => line >= 1 && line <= text.split("\n").length)).toBe(true);
        if (document) expect(rewritten(rewritten(text))).toBe(rewritten(text));
      }),
      { numRuns: 1000 },
    );
  });
});

describe("rewriting", () => {
  it.each(["author-additions", "fenced-heading", "designed"])("leaves the fixture %s byte for byte", (name) => {
    const text = corpus(`documents/assurance-spec.v1/${name}.assurance-spec.md`);
    expect(rewritten(text)).toBe(text);
  });

  it("is stable for any text and data that an author adds", () => {
    const text = fc.string({ unit: "binary", minLength: 1 });
    const lines = fc.constantFrom(
      "Text.",
      "a break  \nhere",
      "    code",
      "---",
      "### Sub",
      "```\n## Gates\n```",
      "~~~\n```\n~~~",
    );
    const prose = fc.array(lines, { maxLength: 4 }).map((parts) => parts.join("\n\n"));
    fc.assert(
      fc.property(text, prose, prose, fc.jsonValue({ maxDepth: 3 }), (title, narrative, custom, extra) => {
        const written = designedSpec((document, obligation) => {
          document.frontmatter.title = obligation.title = title;
          obligation.extra = extra;
          document.unknownFrontmatter = [{ key: "ticket", raw: "'007' # kept" }];
          document.sections[5].content = `${narrative}\n\n${document.sections[5].content}\n\n${custom}`;
          document.customSections = [{ id: "custom-notes", label: "custom-notes", content: custom }];
        });
        const read = parseAssuranceSpec(written);
        expect([read.frontmatter.title, read.customSections[0].content]).toEqual([title, custom]);
        expect(read.obligations[0].extra).toEqual(JSON.parse(JSON.stringify(extra)));
        expect(serializeAssuranceSpec(read)).toBe(written);
      }),
    );
  });
});

describe("dependencies", () => {
  const withEdges = (edges) =>
    designedSpec((document, first) => {
      document.obligations = edges.map((targets, at) => ({
        ...first,
        id: `O${at}`,
        dependency_refs: targets.map((to) => `O${to}`),
      }));
    });

  it("orders a chain of 5,000, and finds the one cycle when it is closed", () => {
    const chain = Array.from({ length: 5000 }, (_, at) => (at < 4999 ? [at + 1] : []));
    const { design_order } = getObligationGraph({ document: parseAssuranceSpec(withEdges(chain)) });
    expect(design_order).toEqual(chain.map((_, at) => `O${4999 - at}`));
    expect(validateAssuranceSpec(withEdges(chain.with(4999, [0]))).errors).toMatchObject([
      { code: "cyclic_obligation_dependency", obligation_id: "O0" },
    ]);
  });

  it("agrees with a plain search on cycles and on the order", () => {
    const graphs = fc
      .array(fc.array(fc.nat(6), { maxLength: 2 }), { minLength: 7, maxLength: 7 })
      .map((edges) => edges.map((targets, at) => targets.filter((to) => to !== at)));
    fc.assert(
      fc.property(graphs, (edges) => {
        const reach = edges.map((targets) => new Set(targets));
        for (const seen of reach) for (const node of seen) for (const next of edges[node]) seen.add(next);
        const firsts = edges
          .map((_, at) => at)
          .filter((at) => reach.findIndex((seen, other) => seen.has(at) && reach[at].has(other)) === at);
        const { document, errors } = validateAssuranceSpec(withEdges(edges));
        expect(errors.map(({ obligation_id }) => obligation_id)).toEqual(firsts.map((at) => `O${at}`));
        if (!document) return;
        const order = [];
        for (const _ of edges)
          order.push(
            edges.findIndex((targets, at) => !order.includes(at) && targets.every((to) => order.includes(to))),
          );
        expect(getObligationGraph({ document }).design_order).toEqual(order.map((at) => `O${at}`));
      }),
    );
  });
});

it.each(JSON.parse(corpus("vectors/review-binding.json")).cases)(
  "binds a review: $description",
  ({ spec, review, errors }) => {
    const annotation = parseAssuranceReviewAnnotation(serializeAssuranceReviewAnnotation(review));
    expect(annotation).toEqual(review);
    expect(bindAssuranceReviewAnnotation(annotation, corpus(spec))).toMatchObject({
      bound: errors.length === 0,
      errors: errors.map((code) => ({ code })),
    });
  },
);

it("says how to keep a section of one's own, even if its name is near a required one", () => {
  const { errors } = validateAssuranceSpec(`${designedSpec()}\n## Notes\n\nMine.\n`);
  expect(errors[0].message).toContain('"## custom-notes"');
});
