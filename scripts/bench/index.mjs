// Runs every case in cases/, or those named as arguments.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";

const known = readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(".mjs", ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
if (chosen.some((name) => !known.includes(name))) {
  console.error(`the cases are: ${known.join(", ")}`);
  process.exit(2);
}

// It doubles Node's own start-up, which would flatter every ratio.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`Node ${process.version}, ${availableParallelism()} cores`);

for (const name of chosen) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "counterfoil-bench-")));
  process.env.XDG_CACHE_HOME = join(scratch, "cache");
  process.env.XDG_STATE_HOME = join(scratch, "state");
  for (const folder of ["cache", "state", "case"]) mkdirSync(join(scratch, folder));
  try {
    console.log(`\n${name}`);
    await (await import(`./cases/${name}.mjs`)).default(join(scratch, "case"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
