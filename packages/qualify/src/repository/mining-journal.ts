import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex, userFolderPath } from "@counterfoil/core/internal";

export interface Skipped {
  commit: string;
  code: string;
  message: string;
}

/** The commits that held no task under these settings. It is a cache: what is lost or torn is only tried again. */
export function openJournal(settings: unknown, fresh = false) {
  const folder = () => join(userFolderPath("cache"), "mining", sha256Hex(JSON.stringify(settings)));
  const quietly = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };
  return {
    get: (commit: string): Skipped | undefined =>
      fresh ? undefined : quietly(() => JSON.parse(readFileSync(join(folder(), commit), "utf8"))),
    add(skipped: Skipped): Skipped {
      quietly(() => {
        mkdirSync(folder(), { recursive: true, mode: 0o700 });
        writeFileSync(join(folder(), skipped.commit), JSON.stringify(skipped));
      });
      return skipped;
    },
    forget: () => quietly(() => rmSync(folder(), { recursive: true, force: true })),
  };
}
