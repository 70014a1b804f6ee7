import { readProductSpec } from "@counterfoil/product-spec";
import { parseProductSpecMarkdown } from "@productspec/parser";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mutationsOf, SAVED_FORMS } from "../../../test/support/mutations.js";
import { fenced, productSpec } from "./documents.js";

const criteriaOf = (body) => readProductSpec(productSpec(body)).spec.criteria.map(({ id, text }) => [id, text]);
const places = (findings) => findings.map(({ code, line }) => `${line} ${code}`);

describe("prose criteria", () => {
  it.each([
    ["- **CW-AC-01:** Sums add up.", "Sums add up."],
    ["- CW-AC-01: Sums add up.", "Sums add up."],
    ["- **CW-AC-01**: Sums add up.", "Sums add up."],
    ["- **CW-AC-01** — Sums add up.", "Sums add up."],
    ["* `CW-AC-01` Sums add up.", "Sums add up."],
    ["1. [CW-AC-01] Sums add up.", "Sums add up."],
    ["- [x] **CW-AC-01.** Sums add up.", "Sums add up."],
    ["- **CW-AC-01 (rev 2: cents):** Sums add up.", "(rev 2: cents) Sums add up."],
    ["- **CW-AC-01** (see (b)): Sums add up.", "(see (b)) Sums add up."],
    ["- **CW-AC-01 (a long\n  remark):** Sums add up.", "(a long\nremark) Sums add up."],
    ["- **CW-AC-01:** (Hard) **Sums** add up.", "(Hard) **Sums** add up."],
    ["- **CW-AC-01:** Sums\n  add up:\n\n\t- always\nA closing note.\n  Indented, too.", "Sums\nadd up:\n- always"],
    ["  - CW-AC-01: Sums\n    add up.", "Sums\nadd up."],
  ])("reads %j", (body, text) => {
    expect(criteriaOf(body)).toEqual([["CW-AC-01", text]]);
  });

  it("gives each item without an id its line and a free id in the author's numbering", () => {
    const { valid, executable, executionErrors } = readProductSpec(
      productSpec("- **CW-AC-01:** One.\n- UTF-8 names are kept.\n- Three."),
    );
    expect({ valid, executable }).toEqual({ valid: true, executable: false });
    expect(places(executionErrors)).toEqual([
      "30 missing_acceptance_criterion_id",
      "31 missing_acceptance_criterion_id",
    ]);
    expect(executionErrors[1].message).toContain("**CW-AC-03:**");
  });

  it("loses no item of a list in another style, and takes a list with no ids beside it for commentary", () => {
    expect(places(readProductSpec(productSpec("1. AC-1: One.\n2. Two.")).executionErrors)).toEqual([
      "30 missing_acceptance_criterion_id",
    ]);
    expect(
      readProductSpec(productSpec("- AC-1: One.\n\nTo try it:\n\n1. Open the cart.\n2. **AC-1** should hold.\n\n- - -"))
        .executable,
    ).toBe(true);
  });

  it.each([
    ["- AC-1:", "29 empty_acceptance_criterion"],
    ["- AC-1: One.\n- AC-1: Two.", "30 duplicate_acceptance_criterion_id"],
    ["To be written.", "27 missing_acceptance_criteria"],
  ])("cannot execute %j", (body, place) => {
    expect(places(readProductSpec(productSpec(body)).executionErrors)).toEqual([place]);
  });

  it.each([
    ["a comment", "<!-- Such as:\n- AC-9: Old.\n- one per line\n-->\n- AC-1: One.\n<!-- x -->\n- AC-2: Two."],
    ["groups", "- Cart\n  - AC-1: One.\n- **Checkout**\n  - AC-2: Two."],
  ])("reads a list with %s", (_, body) => {
    const { executable, warnings } = readProductSpec(productSpec(body));
    expect([executable, warnings, criteriaOf(body).join()]).toEqual([true, [], "AC-1,One.,AC-2,Two."]);
  });

  it("misses an id within a group", () => {
    expect(places(readProductSpec(productSpec("- Cart\n  - AC-1: One.\n  - Two.")).executionErrors)).toEqual([
      "31 missing_acceptance_criterion_id",
    ]);
  });

  it.each([
    "  - **AC-2:** Nested.",
    "**AC-2:** A paragraph.",
    "### AC-2 A heading",
    "| AC-2 | A row |",
    "> - AC-2: Quoted.",
    "charge twice.",
    "```productspec-acceptance-criterias\n- id: AC-2\n```",
  ])("warns that %j gets no obligation", (more) => {
    const { warnings } = readProductSpec(productSpec(`- AC-1: Never\n${more}`));
    expect(places(warnings)).toEqual(["30 criterion_not_read"]);
  });

  it("skips lists and headings inside a fence, and is not misled by a fence that never closes", () => {
    expect(
      criteriaOf("- AC-1: One.\n\n````md\n```\n- AC-2: No.\n## Scope\n```\n````\n\n```\n\n- AC-3: Three."),
    ).toEqual([
      ["AC-1", "One."],
      ["AC-3", "Three."],
    ]);
  });
});

describe("fenced criteria", () => {
  it("reads what the standard parser reads", () => {
    const sentence = fc
      .array(fc.constantFrom("cart", "a: b", "#1", "50%", "it's", '"x" y', "-", "[z]", "é"), { minLength: 1 })
      .map((words) => `The ${words.join(" ")} works.`);
    fc.assert(
      fc.property(fc.array(sentence, { minLength: 1, maxLength: 5 }), (texts) => {
        const { sections } = parseProductSpecMarkdown(productSpec(fenced(...texts)));
        const theirs = sections.flatMap((section) => section.acceptance_criteria ?? []);
        expect(criteriaOf(fenced(...texts))).toEqual(theirs.map(({ id, criterion }) => [id, criterion]));
      }),
    );
  });

  it("unquotes and unwraps values", () => {
    expect(criteriaOf(fenced('"Say \\"hi\\"."', ">-\n    Wrapped\n    text.", "'It''s so.'", '"A" or "B"'))).toEqual([
      ["AC-1", 'Say "hi".'],
      ["AC-2", "Wrapped text."],
      ["AC-3", "It's so."],
      ["AC-4", '"A" or "B"'],
    ]);
  });

  it("gives way to prose ids, but not to prose notes", () => {
    const { spec, warnings } = readProductSpec(productSpec(`- CW-AC-01: Prose.\n\n${fenced("Fenced.")}`));
    expect(spec.criteria.map(({ id }) => id)).toEqual(["CW-AC-01"]);
    expect(spec.itemIds).toEqual(["CW-AC-01", "AC-1", "SM-1"]);
    expect(places(warnings)).toEqual(["32 fenced_criterion_unused"]);
    expect(criteriaOf(`- **AC-1** matters most.\n\n${fenced("Fenced.")}`)).toEqual([["AC-1", "Fenced."]]);
    expect(criteriaOf(`- A note.\n\n${fenced("Fenced.")}`)).toEqual([["AC-1", "Fenced."]]);
  });
});

describe("the whole document", () => {
  const clean = productSpec(`- CW-AC-01: One\n  and two.\n\n${fenced("Three.")}`, "\n## Risks\n\nRounding.\nTax.\n");

  it.each(Object.entries(SAVED_FORMS))("reads the same with %s", (_, save) => {
    expect(readProductSpec(save(clean))).toEqual(readProductSpec(clean));
  });

  it("lists every fault at once, and names a misspelled key", () => {
    const { errors, warnings } = readProductSpec(
      clean.replace("title:", "titel:").replace("window:", "windw:").replace("## Scope", "## Scoop"),
    );
    expect(places(errors)).toEqual([
      "2 missing_required_frontmatter",
      "23 missing_required_section",
      "40 invalid_success_metric",
    ]);
    expect(warnings.slice(0, 2).map(({ message }) => message)).toEqual([
      expect.stringContaining('"title"?'),
      expect.stringContaining('"window"?'),
    ]);
  });

  it("needs a revision to be executable", () => {
    expect(readProductSpec(clean.replace("spec_revision: 1\n", ""))).toMatchObject({
      valid: true,
      executionErrors: [{ code: "missing_spec_revision" }],
    });
  });

  it("answers any mutation with findings on real lines, or with usable criteria", () => {
    fc.assert(
      fc.property(mutationsOf(clean), (text) => {
        const { executable, spec, errors, executionErrors } = readProductSpec(text);
        const faults = [...errors, ...executionErrors];
        expect(faults.length === 0).toBe(executable);
        expect(faults.every(({ line }) => line >= 1 && line <= text.split("\n").length)).toBe(true);
        if (executable)
          expect(new Set(spec.criteria.filter((each) => each.text).map(({ id }) => id)).size).toBe(
            spec.criteria.length,
          );
      }),
      { numRuns: 1000 },
    );
  });
});
