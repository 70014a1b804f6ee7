export const SWITCH = "CounterfoilSwitch";

/** The class that switched code calls. Each package gets its own, so that no build needs a new dependency. */
export const runtime = (name?: string) => `${name ? `package ${name};` : ""}

final class ${SWITCH} {
  private static final java.lang.String FOLDER = java.lang.System.getenv("COUNTERFOIL_SWITCH");
  private static final java.util.BitSet seen = new java.util.BitSet();
  private static volatile int[] on;
  private static volatile long deadline;
  private static int calls;
  private static int looks;

  static {
    try {
      byte[] state = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(FOLDER, "state"));
      set(new java.lang.String(state, "UTF-8"), java.lang.Long.MAX_VALUE);
    } catch (java.io.IOException error) {
      throw new java.lang.Error(error);
    }
  }

  /** Past the deadline, switched code throws, which ends any loop in it. */
  static synchronized void set(java.lang.String state, long until) {
    java.lang.String ids = state.split("\\n", 2)[0].trim();
    java.lang.String[] words = ids.isEmpty() ? new java.lang.String[0] : ids.split(" ");
    int[] numbers = new int[words.length];
    for (int at = 0; at < words.length; at++) numbers[at] = java.lang.Integer.parseInt(words[at]);
    on = numbers;
    deadline = until;
    looks = 0;
    seen.clear();
  }

  static int at(int first, int count) {
    if ((++calls & 255) == 0 && java.lang.System.currentTimeMillis() > deadline) {
      calls--;
      throw new java.lang.Error("timed out: the code does not end");
    }
    int place = 0;
    for (int id : on) if (first <= id && id < first + count) place = id - first + 1;
    if ((place > 0 || on.length == 0) && !seen.get(first)) reach(first);
    return place;
  }

  static <T> T of(T value) {
    return value;
  }

  private static synchronized void reach(int first) {
    boolean isLoading = false;
    if (on.length == 0)
      for (java.lang.StackTraceElement frame : new java.lang.Throwable().getStackTrace())
        isLoading |= frame.getMethodName().equals("<clinit>");
    // A test may yet come to the same place, so it is looked at again, but not for ever.
    if (!isLoading || ++looks > 5000) seen.set(first);
    try (java.io.OutputStream log = new java.io.FileOutputStream(FOLDER + "/hits", true)) {
      log.write(((isLoading ? "!" : "") + first + "\\n").getBytes("UTF-8"));
    } catch (java.io.IOException error) {
      throw new java.lang.Error(error);
    }
  }
}
`;
