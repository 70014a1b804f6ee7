# landlock.pl PORTS PATH... -- COMMAND...
# Runs a command that can write only under these paths. PORTS is empty, or "FIRST,LAST,TAKEN...": it may then
# connect only to a port in that range that is not taken. The numbers are those of linux/landlock.h.
my ($CREATE, $ADD_RULE, $RESTRICT, $O_PATH) = (444, 445, 446, 0x200000);
my ($ON_A_FILE, $ON_A_FOLDER, $TRUNCATE, $CONNECT, $OWN_SOCKETS_AND_SIGNALS) = (0x4002, 0x7ff2, 0x4000, 2, 3);

my $version = syscall($CREATE, 0, 0, 1);
# Under version 1, a test could not move a file to another folder. Version 3 added the right to truncate.
$version >= 2 or die "this kernel has no Landlock, or only its first version\n";
$_ &= ~$TRUNCATE for $version < 3 ? ($ON_A_FILE, $ON_A_FOLDER) : ();
my ($first, $last, @taken) = split /,/, shift;
my $limits_ports = $first && $version >= 4;
my $handled = pack "QQQ", $ON_A_FOLDER, $limits_ports ? $CONNECT : 0, $first && $version >= 6 ? $OWN_SOCKETS_AND_SIGNALS : 0;
my $rules = syscall($CREATE, $handled, length $handled, 0);

while ((my $path = shift) ne "--") {
  sysopen(my $handle, $path, $O_PATH) or die "$path: $!\n";
  my $rule = pack "Ql", -d $path ? $ON_A_FOLDER : $ON_A_FILE, fileno $handle;
  syscall($ADD_RULE, $rules, 1, $rule, 0) == 0 or die "$path: $!\n";
}
my %taken = map { $_ => 1 } @taken;
for my $port (grep { !$taken{$_} } $limits_ports ? $first .. $last : ()) {
  syscall($ADD_RULE, $rules, 2, my $rule = pack("QQ", $CONNECT, $port), 0);
}
syscall($RESTRICT, $rules, 0) == 0 or die "Landlock: $!\n";
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
