import { CounterfoilError } from "@counterfoil/core";
import type { Criterion, Format } from "../../model.js";

const FEATURE_FILE = /\.feature$/;
/** A tag such as `@AC-1` names a criterion. One such as `@slow` does not. */
const ID_TAG = /^@(?:\w+[:=])?([A-Za-z][\w.-]*\d[a-z]?)$/;

const DOC_STRING = /^[ \t]*("""|```)[\s\S]*?\1/gm;
const NO_COLON = /^\s*(?!Scenario( Outline| Template)?:)Scenario\b/;

interface Tagged {
  tags: readonly { name: string }[];
}

async function parse(text: string) {
  const { AstBuilder, GherkinClassicTokenMatcher, Parser } = await import("@cucumber/gherkin");
  try {
    return new Parser(new AstBuilder(() => ""), new GherkinClassicTokenMatcher()).parse(text);
  } catch (error) {
    const [, line = "1", cause = "it is not Gherkin"] = /\((\d+):\d+\): (.*)/.exec(String(error)) ?? [];
    throw new CounterfoilError(
      "spec_unreadable",
      `line ${line}: ${cause.replace(/^expected: .*, got /, "Gherkin does not allow ")}`,
    );
  }
}

export const gherkin: Format = {
  name: "gherkin",
  home: FEATURE_FILE,
  async read({ path, text }) {
    const feature = FEATURE_FILE.test(path) ? (await parse(text)).feature : undefined;
    if (!feature) return [];
    return feature.children.flatMap((child) =>
      (child.rule?.children ?? [child]).flatMap(({ scenario }): Criterion[] => {
        if (!scenario) return [];
        const { name, location, steps, examples } = scenario;
        const tagged: (Tagged | undefined)[] = [feature, child.rule, scenario, ...examples];
        const tags = tagged.flatMap((each) => each?.tags ?? []).flatMap((tag) => ID_TAG.exec(tag.name)?.[1] ?? []);
        return [
          {
            id: name || `line ${location.line}`,
            text: steps.map((step) => step.keyword + step.text).join(" "),
            line: location.line,
            name,
            tags: [...new Set([...tags, ...(/^[A-Z]+-\d+\b/.exec(name) ?? [])])],
            group: child.rule?.name ?? feature.name,
          },
        ];
      }),
    );
  },
  // To Gherkin, a scenario that lacks its colon is only a description.
  skipped: ({ text }) =>
    text
      .replace(DOC_STRING, (quoted) => quoted.replace(/[^\n]/g, ""))
      .split("\n")
      .flatMap((line, at) => (NO_COLON.test(line) ? { line: at + 1, text: line.trim() } : [])),
};
