import { maybeSpec, readSpec } from "@counterfoil/criteria";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fenced, productSpec } from "../../product-spec/test/documents.js";

const KIRO = ".kiro/specs/cart/requirements.md";
const OPENSPEC = "openspec/specs/cart/spec.md";
const scenario = (name) => `#### Scenario: ${name}\n- **WHEN** asked\n- **THEN** it answers\n`;

const FILES = [
  [
    "Spec Kit, with groups, notes and samples",
    "specs/001-cart/spec.md",
    "### Functional Requirements\n<!--\n- **FR-000**: A sample\n-->\n- **FR-001**: Adds.\n  - and rounds\n\n#### Later\n- **FR-002a:** Empties.\n```\n- **FR-009**: Code\n```\n1. **Given** a, **When** b\n### Outcomes\n- **SC-001**: Fast.\n",
    ["FR-001 5", "FR-002a 9", "SC-001 15"],
  ],
  ["Spec Kit, with headings", "specs/002-x/spec.md", "### FR1: Adds\nText.\n### NFR1: Fast\n", ["FR1 1", "NFR1 3"]],
  [
    "Kiro",
    KIRO,
    "### Requirement 1: Totals\n**User Story:** As a buyer\n#### Acceptance Criteria\n1. WHEN a THEN b\n   - nested\n1. IF c THEN d\n### Requirement 2\n#### Acceptance Criteria\n1. THE cart SHALL e\n## Notes\n1. No criterion\n",
    ["1.1 4", "1.2 6", "2.1 9"],
  ],
  ["Kiro with flat headings", KIRO, "#### Requirement 4\n#### Acceptance Criteria\n1. a\n", ["4.1 3"]],
  ["Kiro in Chinese", KIRO, "### 需求 3：合计\n#### 验收标准\n1. 当\n2. 如果\n", ["3.1 3", "3.2 4"]],
  ["Kiro in Japanese", KIRO, "### 要件１: 合計\n**受け入れ基準**\n1. とき\n", ["1.1 3"]],
  ["Kiro in a language that no list has", KIRO, "### Vaatimus 2\n#### Hyväksymiskriteerit\n1. KUN a\n", ["2.1 3"]],
  [
    "a Kiro bugfix, without its defect",
    ".kiro/specs/fix/bugfix.md",
    "### Current Behavior (Defect)\n1.1 WHEN a THEN it breaks\n### Expected\n2.1 WHEN a THEN b\n2.2 WHEN c THEN d\n\n3.1 WHEN e\n",
    ["2.1 4", "2.2 5", "3.1 7"],
  ],
  [
    "OpenSpec, without what is removed",
    OPENSPEC,
    `## ADDED Requirements\n### Requirement: Sum\n${scenario("Two prices")}\`\`\`\n${scenario("Sample")}\`\`\`\n## REMOVED Requirements\n### Requirement: Old\n${scenario("Gone")}`,
    ["Two prices 3"],
  ],
  [
    "OpenSpec with bare headings",
    OPENSPEC,
    "### Requirement: Sum\n#### Empty cart\n- When a\n- Then b\n",
    ["Empty cart 2"],
  ],
  [
    "Spec Kit, with a table that states ids and one that only traces them",
    "specs/003-x/spec.md",
    "- **FR-1**: Adds.\n\n| ID | Rule |\n|-|-|\n| NFR-1 | Fast. |\n\n| ID | Task |\n|-|-|\n| FR-1 | T1 |\n",
    ["FR-1 1", "NFR-1 5"],
  ],
  [
    "Spec Kit, with a story's scenarios",
    "specs/004-x/spec.md",
    "### User Story 2 - Pay\n1. **Given** a, **When** b, **Then** c\n### Requirements\n- **FR-1**: Pays.\n",
    ["Story 2 scenario 1 2", "FR-1 4"],
  ],
  [
    "Kiro with a table",
    KIRO,
    "### Requirement 2\n#### Acceptance Criteria\n| # | Rule |\n|-|-|\n| 1 | WHEN a THEN b |\n",
    ["2.1 5"],
  ],
  ["a table", "a.md", "## Acceptance criteria\n| ID | Rule |\n|-|-|\n| AC-7 | Adds |\n", ["AC-7 4"]],
  ["OpenSpec in Chinese", OPENSPEC, "### 需求：合计\n#### 场景：两个价格\n- **当** a\n", ["两个价格 2"]],
  [
    "Gherkin",
    "cart.feature",
    "Feature: Cart\n  Background:\n    Given a\n  Scenario: Empty\n    Then b\n  Rule: Sums\n    Scenario Outline: Rows\n      Then <n>\n      Examples:\n        | n |\n        | 1 |\n        | 2 |\n",
    ["Empty 4", "Rows 7"],
  ],
  ["Gherkin in French", "a.feature", "# language: fr\nFonctionnalité: A\n  Scénario: Vide\n    Alors b\n", ["Vide 3"]],
  ["a ProductSpec", "a.product-spec.md", productSpec(fenced("Adds.")), [expect.stringMatching(/^AC-1 /)]],
  [
    "a list",
    "a.md",
    "- [ ] Task\n## Acceptance criteria\n- [x] Adds\n- UTF-8 works\n## Next\n- No\n",
    ["AC-1 3", "AC-2 4"],
  ],
  ["a list with ids", "a.md", "## Akzeptanzkriterien\n- [ ] #1 Adds\n- **PAY-7**: Pays\n", ["#1 2", "PAY-7 3"]],
];

const summary = async (path, text) =>
  (await readSpec(path, text, { found: true }))?.criteria.map(({ id, line }) => `${id} ${line}`);

it.each(FILES)("reads %s, however it was saved", async (_, path, text, expected) => {
  expect(await summary(path, text)).toEqual(expected);
  const saved = `\ufeff${text.replaceAll("\n", " \r\n")}`;
  for (const encoding of ["utf8", "utf16le"])
    expect(await readSpec(path, Buffer.from(saved, encoding))).toEqual(await readSpec(path, text));
  expect(await readSpec(path, text.replaceAll(" ", "\u00a0"))).toEqual(await readSpec(path, text));
});

it.each([
  [
    "an id in a paragraph",
    "specs/001-a/spec.md",
    "- **FR-1**: Adds.\n\nFR-2: Pays.\n\nFR-9 of another spec holds.\n",
    [3],
  ],
  [
    "a requirement with no scenario",
    OPENSPEC,
    `### Requirement: A\nIt SHALL a.\n### Requirement: B\n${scenario("b")}`,
    [1],
  ],
  ["a rule outside its list", KIRO, "### Requirement 1\n#### Acceptance Criteria\n1. a\n## More\nWHEN b THEN c\n", [5]],
  ["a scenario with no colon", "a.feature", "Feature: A\n  Scenario Empty\n  Scenario: Full\n    Then b\n", [2]],
])("lists %s as skipped", async (_, path, text, lines) => {
  expect((await readSpec(path, text)).skipped.map(({ line }) => line)).toEqual(lines);
});

it("finds no criteria in a page that only speaks of them", async () => {
  expect(await summary("a.md", "## How to write good acceptance criteria\n- Be brief\n")).toBeUndefined();
});

it("leaves out templates, task lists and archives", () => {
  const aside = [".specify/templates/spec-template.md", ".kiro/specs/a/tasks.md", "specs/001-a/checklists/ux.md"];
  aside.push("openspec/changes/archive/2025-01-01-a/specs/a/spec.md", ".github/ISSUE_TEMPLATE/story.md");
  const current = [KIRO, OPENSPEC, "openspec/changes/a/specs/b/spec.md", "specs/003-templates/spec.md", "docs/cart.md"];
  expect([...aside, ...current].filter(maybeSpec)).toEqual(current);
});

it("answers any mixture of these files with criteria on lines that exist, or with a named cause", async () => {
  const lines = FILES.flatMap(([, , text]) => text.split("\n"));
  const paths = fc.constantFrom(...FILES.map(([, path]) => path));
  const holds = async (path, chosen) => {
    const spec = await readSpec(path, chosen.join("\n")).catch(({ code }) => void expect(code).toBe("spec_unreadable"));
    for (const { id, line } of spec?.criteria ?? []) expect(id && chosen[line - 1].trim()).toBeTruthy();
  };
  await fc.assert(fc.asyncProperty(paths, fc.array(fc.constantFrom(...lines), { maxLength: 30 }), holds), { seed: 1 });
});
