// The product's files with some mutants compiled in, and the way back from a compiler's error to its mutant.
import { groupBy, sha256Hex } from "@counterfoil/core/internal";
import { type Mutant, type Switch, withSwitches } from "@counterfoil/mutate/internal";
import { type ProductCode, type Texts, textsOf } from "./code.js";

const PLACE = /([^\s:]+\.\w+):(\d+):(\d+)/g;

export interface Weaving {
  texts: Texts;
  digest: string;
  /** A mutant that has none can only be tried as a plain edit. */
  switches: Map<Mutant, Switch>;
  /** The mutants that a compiler's errors can be laid to. */
  blamed(errors: string): Mutant[];
}

export const NOTHING_WOVEN: Weaving = { texts: {}, digest: "", switches: new Map(), blamed: () => [] };

export async function weave(code: ProductCode, mutants: readonly Mutant[]): Promise<Weaving> {
  const woven = new Map<string, ReturnType<typeof withSwitches>>();
  let nextId = 1;
  for (const [path, own] of groupBy(mutants, (each) => each.path)) {
    const file = await code.parse(path);
    const made = file && withSwitches(file, own, nextId);
    if (made?.switches.size) woven.set(path, made);
    nextId = made?.nextId ?? nextId;
  }
  const texts = textsOf(woven);
  const blamed = (errors: string) =>
    [...errors.matchAll(PLACE)].flatMap(([, stated = "", line, column]) => {
      const isMeant = (path: string) =>
        `/${path}`.endsWith(`/${stated.replace(/^(\.+\/)+/, "")}`) || stated.endsWith(`/${path}`);
      const path = [...woven.keys()].find(isMeant) ?? "";
      const lines = texts[path]?.split("\n", Number(line) - 1) ?? [];
      return woven.get(path)?.blame(lines.reduce((sum, text) => sum + text.length + 1, Number(column) - 1)) ?? [];
    });
  const switches = new Map([...woven.values()].flatMap((each) => [...each.switches]));
  return { texts, digest: sha256Hex(JSON.stringify(texts)), switches, blamed };
}
