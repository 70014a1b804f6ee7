// Finds what each recorded link points to today. Where two things fit, it takes neither.
import { groupBy, sha256Hex } from "@counterfoil/core/internal";
import type { Criterion, Spec, Target } from "../model.js";
import { type ProjectFiles, type WrittenTest, writtenTests } from "../tests.js";
import type { RecordedLink } from "./file.js";

export interface FollowedLink {
  link: RecordedLink;
  /** Undefined if the criterion is gone. */
  target: Target | undefined;
  /** It says something else than when the link was made, so nobody has confirmed this pair. */
  isReworded: boolean;
  /** Empty if the test is gone. Several are tests of one name. */
  tests: WrittenTest[];
}

const DIGITS = 12;
const bodyOf = ({ definition }: WrittenTest) => definition.fingerprint.slice(0, DIGITS);
const fileOf = ({ test }: RecordedLink) => test.slice(0, test.indexOf("::"));
const onlyOf = <T>(some: readonly T[] = []) => (some.length === 1 ? some[0] : undefined);

/** The second is for a criterion whose text another shares, which must not inherit its links. */
const wordingsOf = ({ text, group, id }: Criterion) =>
  [[text], [text, group, id]].map((parts) => sha256Hex(JSON.stringify(parts)).slice(0, DIGITS));

/** Makes links that can be followed. `all` are the project's tests. */
export function linkMaker(all: readonly WrittenTest[]) {
  const byBody = groupBy(all, bodyOf);
  return (status: RecordedLink["status"], { spec, criterion }: Target, test: WrittenTest): RecordedLink => {
    const others = spec.criteria.filter((each) => each !== criterion);
    const isShared = criterion.text === "" || others.some(({ text }) => text === criterion.text);
    return {
      status,
      spec: spec.path,
      ...(others.some(({ id }) => id === criterion.id) && { group: criterion.group }),
      criterion: criterion.id,
      test: test.id,
      wording: wordingsOf(criterion)[isShared ? 1 : 0],
      // If a test with a twin is deleted, its link must not pass to the twin.
      ...(onlyOf(byBody.get(bodyOf(test))) && { body: bodyOf(test) }),
    };
  };
}

export async function followLinks(
  links: readonly RecordedLink[],
  specs: readonly Spec[],
  project: ProjectFiles,
): Promise<FollowedLink[]> {
  if (links.length === 0) return [];
  const named = new Set(links.map(fileOf));
  const byId = groupBy(
    await writtenTests(
      project,
      project.paths.filter((path) => named.has(path)),
    ),
    ({ id }) => id,
  );
  const hasMoved = links.some(({ test, body }) => body && !byId.has(test));
  const byBody = groupBy(hasMoved ? await writtenTests(project) : [...byId.values()].flat(), bodyOf);
  const locate = criterionFinder(specs);
  return links.map((link) => {
    // The code that was confirmed comes first, since another test may have taken its name.
    const same = onlyOf(byBody.get(link.body ?? ""));
    return { link, ...locate(link), tests: same ? [same] : (byId.get(link.test) ?? []) };
  });
}

function criterionFinder(specs: readonly Spec[]) {
  const targets = specs.flatMap((spec) => spec.criteria.map((criterion) => ({ spec, criterion })));
  const bySpec = groupBy(targets, ({ spec }) => spec.path);
  const byWording = groupBy(
    targets.flatMap((target) => wordingsOf(target.criterion).map((wording) => ({ wording, target }))),
    ({ wording }) => wording,
  );
  return ({ spec, group, criterion: id, wording }: RecordedLink): Pick<FollowedLink, "target" | "isReworded"> => {
    const isNamed = ({ criterion }: Target) =>
      criterion.id === id && (group === undefined || criterion.group === group);
    const own = bySpec.get(spec);
    // A file moves as a whole, as when a change is archived.
    const alike = (byWording.get(wording ?? "") ?? [])
      .map(({ target }) => target)
      .filter((target) => (own ? target.spec.path === spec : isNamed(target)));
    const same = onlyOf(alike.filter(isNamed)) ?? onlyOf(alike);
    const target = same ?? onlyOf(own?.filter(isNamed));
    return { target, isReworded: target !== same && wording !== undefined };
  };
}
