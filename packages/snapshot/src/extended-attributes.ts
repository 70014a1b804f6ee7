// Node has no calls for extended attributes, and few systems have getfattr. Perl, which git brings, can make them.
import { spawnSync } from "node:child_process";
import { systemProgram } from "@counterfoil/exec/internal";

/** Each attribute as `NAME=VALUE`, both in hexadecimal, with spaces between them. Access lists come last. */
export type Attributes = string;

/** The number of lsetxattr. lgetxattr, llistxattr and lremovexattr follow it, three apart. */
const SET_CALL: Partial<Record<string, number>> = { x64: 189, arm64: 6, riscv64: 6, loong64: 6, ia32: 227, arm: 227 };

/** Labels such as SELinux's are left to the system. Only root can set a capability. */
const READ = String.raw`
my ($call, $names, $value) = (shift, "\0" x 65536, "\0" x 65536);
$/ = "\0";
while (defined(my $path = <STDIN>)) {
  my $size = syscall($call + 6, $path, $names, 65536);
  next if $size <= 0;
  my @names = grep { /^(user|trusted)\.|^system\.posix_acl_/ || $_ eq "security.capability" && !$> }
    split /\0/, substr($names, 0, $size);
  my @pairs = map {
    my $length = syscall($call + 3, $path, my $name = $_, $value, 65536);
    $length < 0 ? () : unpack("H*", $_) . "=" . unpack("H*", substr($value, 0, $length));
  } sort { ($a =~ /^system/ ? 1 : 0) <=> ($b =~ /^system/ ? 1 : 0) } @names;
  print $. - 1, ":@pairs\n" if @pairs;
}`;

/** 95 is a file system that has no such attributes. */
const WRITE = String.raw`
my ($call, $path, $pairs) = (shift, split(/\0/, do { local $/; <STDIN> }));
syscall($call + 9, $path, my $name = "system.posix_acl_$_") for qw(access default);
for (split / /, $pairs) {
  my ($name, $value) = map { pack "H*", $_ } split /=/, $_, 2;
  syscall($call, $path, $name, $value, length $value, 0) == 0 or $! == 95 or die "$name: $!\n";
}`;

const END = Buffer.from([0]);
const DEFAULT_LIST = Buffer.from("system.posix_acl_default").toString("hex");

function perl(script: string, fields: readonly (string | Buffer)[]) {
  const call = process.platform === "linux" ? SET_CALL[process.arch] : undefined;
  const program = call && systemProgram("perl");
  if (!program) return undefined;
  const input = Buffer.concat(fields.flatMap((field) => [Buffer.from(field), END]));
  return spawnSync(program, ["-e", script, `${call}`], { input, env: {}, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** By their place in the list, for the paths that have any. Empty where they cannot be read. No link is followed. */
export function readAttributes(paths: readonly (string | Buffer)[]): Map<number, Attributes> {
  const lines = perl(READ, paths)?.stdout?.matchAll(/^(\d+):(.*)\n/gm) ?? [];
  return new Map(Array.from(lines, ([, index, attributes = ""]) => [Number(index), attributes]));
}

/** Sets these, and drops any other access list. Returns the cause if it cannot. */
export function writeAttributes(path: string | Buffer, attributes: Attributes): string | undefined {
  const ended = perl(WRITE, [path, attributes]);
  if (!ended) return "that needs perl, on Linux";
  return ended.status === 0 ? undefined : ended.stderr?.trim() || "perl failed";
}

/** Whether a folder with these gives an access list to all that is made in it. */
export const handsDownList = (attributes: Attributes) => ` ${attributes}`.includes(` ${DEFAULT_LIST}=`);
