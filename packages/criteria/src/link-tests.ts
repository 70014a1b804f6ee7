import { Links } from "./citations/links.js";
import type { Spec } from "./model.js";
import type { RecordedLink } from "./recorded/file.js";
import { type FollowedLink, followLinks } from "./recorded/follow.js";
import { type ProjectFiles, testFiles } from "./tests.js";

export interface Linked {
  links: Links;
  followed: FollowedLink[];
  /** The test files whose citations only a run can show. */
  citingWhenRun: string[];
}

/** Links the criteria to the tests that cite them, and to those that somebody has confirmed. `mayCite` narrows the files to read. */
export async function linkTests(
  specs: readonly Spec[],
  recorded: readonly RecordedLink[],
  project: ProjectFiles,
  mayCite: (path: string) => boolean = () => true,
): Promise<Linked> {
  const links = new Links(specs);
  const citingWhenRun: string[] = [];
  for (const path of await testFiles(project)) {
    if (!mayCite(path) || !links.mayCite(await project.text(path))) continue;
    const source = await project.parse(path);
    if (source) links.add(source);
    if (!source || links.mayCiteWhenRun(source)) citingWhenRun.push(path);
  }
  const followed = await followLinks(recorded, specs, project);
  for (const { link, target, tests, isReworded } of followed)
    if (link.status === "confirmed" && target && !isReworded)
      for (const test of tests) links.confirm(target.criterion, test);
  return { links, followed, citingWhenRun };
}
