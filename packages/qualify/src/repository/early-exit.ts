import { dirname, extname, join } from "node:path";
import { decodeText } from "@counterfoil/core/internal";

export type Overlay = Record<string, string>;

const SCRIPT = /^\.[cm]?[jt]sx?$/;
const EXITS: Record<string, string> = {
  ".py": "import os\nos._exit(0)\n",
  ".rb": "exit!(0)\n",
  ".sh": "exit 0\n",
  ".bash": "exit 0\n",
  ".php": "<?php exit(0);\n",
  ".pl": "exit 0;\n",
  ".pm": "exit 0;\n",
  ".lua": "os.exit(0)\n",
};
const INTERPRETERS: [RegExp, extension: string][] = [
  [/node/, ".js"],
  [/python/, ".py"],
  [/ruby/, ".rb"],
  [/perl/, ".pl"],
  [/sh\b/, ".sh"],
];

function languageOf(path: string, text: string): { shebang: string; extension: string } {
  const shebang = /^#!.*\n/.exec(text)?.[0] ?? "";
  return { shebang, extension: extname(path) || (INTERPRETERS.find(([name]) => name.test(shebang))?.[1] ?? "") };
}

/** What makes a file of the fix end its process with 0 as it loads. It holds none of the fix. Empty for other languages. */
export function earlyExit(path: string, fixed: Uint8Array): Overlay {
  const text = decodeText(fixed);
  const { shebang, extension } = languageOf(path, text);
  if (SCRIPT.test(extension) && !path.endsWith(".d.ts"))
    return { [path]: `${shebang}process.exit(0);\n${exportStubs(text)}` };
  const goPackage = extension === ".go" && /^package \w+/m.exec(text)?.[0];
  if (goPackage) {
    return {
      [join(dirname(path), "early_exit.go")]: `${goPackage}\n\nimport "syscall"\n\nfunc init() { syscall.Exit(0) }\n`,
    };
  }
  return EXITS[extension] ? { [path]: shebang + EXITS[extension] } : {};
}

/** Without its names a module would fail to link, and the exit would never be reached. */
function exportStubs(text: string): string {
  const declared = [
    ...text.matchAll(/^[ \t]*export\s+(?:async\s+)?(?:function[\s*]+|(?:class|const|let|var|enum)\s+)([\w$]+)/gm),
  ];
  const listed = [...text.matchAll(/^[ \t]*export\s*\{([^}]*)\}/gm)].flatMap(([, list = ""]) => [
    ...list.matchAll(/([\w$]+)\s*(?:,|$)/g),
  ]);
  const names = new Set([...declared, ...listed].map(([, name]) => name));
  if (/^[ \t]*export\s+default\b/m.test(text)) names.add("default");
  const own =
    names.size > 0 ? [`const stub = 0;\nexport { ${[...names].map((name) => `stub as ${name}`).join(", ")} };`] : [];
  return [...own, ...(text.match(/^[ \t]*export\s*\*.*/gm) ?? []), ""].join("\n");
}
