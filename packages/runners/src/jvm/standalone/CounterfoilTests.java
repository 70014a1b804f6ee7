// Runs the tests that java-tests.ts asks for. A request is one line: the time limit, the mutants that are on, a class,
// and its tests, each as NESTED/METHOD. Tabs part the fields, in the answers too.
import java.io.*;
import java.lang.reflect.Method;
import java.util.*;

final class CounterfoilTests {
  interface Framework {
    /** Runs the wanted tests of these classes. */
    void run(Set<Class<?>> classes) throws Exception;
  }

  private static final String SWITCH = System.getenv("COUNTERFOIL_SWITCH");
  private static final PrintStream answers = System.out;
  private static final List<Method> setters = new ArrayList<>();
  private static List<String> wanted;
  private static String state;
  private static String top;
  private static long deadline;
  private static boolean hasReported;

  /** The arguments name the frameworks and the switches. */
  public static void main(String[] classes) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(System.err);
    List<Framework> frameworks = new ArrayList<>();
    for (String name : classes) {
      if (name.endsWith("Switch")) setters.add(Class.forName(name).getDeclaredMethod("set", String.class, long.class));
      else frameworks.add((Framework) Class.forName(name).getDeclaredConstructor().newInstance());
    }
    for (Method setter : setters) setter.setAccessible(true);
    answer("ready");
    for (String line; (line = requests.readLine()) != null; answer("end")) {
      List<String> fields = Arrays.asList(line.split("\t"));
      deadline = System.currentTimeMillis() + Long.parseLong(fields.get(0));
      state = fields.get(1);
      top = fields.get(2);
      wanted = fields.subList(3, fields.size());
      hasReported = false;
      reset();
      mark("");
      try {
        Set<Class<?>> holders = new LinkedHashSet<>();
        if (wanted.isEmpty()) holders.add(load(top));
        for (String test : wanted) holders.add(load((top + "/" + test).replaceAll("/[^/]*$", "").replace('/', '$')));
        for (Framework framework : frameworks) if (!hasReported) framework.run(holders);
      } catch (Throwable error) {
        report("failed", "", error);
      }
      Thread.interrupted();
    }
    Runtime.getRuntime().halt(0);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, ClassLoader.getSystemClassLoader());
  }

  /** Empty for what is no method. */
  static String nameOf(String className, String method) {
    if (method == null) return "";
    String nested = className.contains("$") ? className.replaceFirst("^[^$]*\\$", "").replace('$', '/') + "/" : "";
    return nested + method.replaceFirst("[\\[(].*", "");
  }

  static boolean isWanted(String test) {
    return wanted.isEmpty() || wanted.contains(test);
  }

  private static void reset() {
    try {
      for (Method setter : setters) setter.invoke(null, state, deadline);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  /** Says in the switch's log that this test begins or, with no name, that hooks run. */
  static synchronized void mark(String test) {
    if (SWITCH == null || !state.isEmpty()) return;
    String names = test.isEmpty() ? "[]" : "[\"" + test.replace("/", "\",\"") + "\"]";
    try (OutputStream log = new FileOutputStream(SWITCH + "/hits", true)) {
      log.write(("# " + System.nanoTime() / 1000000 + " " + names + "\n").getBytes("UTF-8"));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    reset();
  }

  static synchronized void report(String outcome, String test, Throwable error) {
    hasReported = true;
    if (error == null) {
      answer(outcome + "\t" + test);
      return;
    }
    String kind = error instanceof AssertionError ? "AssertionError" : error.getClass().getName();
    String message = kind + ": " + error.getMessage();
    int line = 0;
    for (StackTraceElement frame : error.getStackTrace())
      if (line == 0 && error instanceof AssertionError && frame.getClassName().startsWith(top)) line = frame.getLineNumber();
    answer(outcome + "\t" + test + "\t" + line + "\t" + message.substring(0, Math.min(message.length(), 2000)).replaceAll("\\s", " "));
  }

  private static void answer(String text) {
    byte[] line = ("\n\u0001" + text + "\n").getBytes(java.nio.charset.StandardCharsets.UTF_8);
    answers.write(line, 0, line.length);
    answers.flush();
  }
}
