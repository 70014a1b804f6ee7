// Runs tests on the JUnit Platform.
import java.util.Set;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

final class CounterfoilJunit5 implements CounterfoilTests.Framework, TestExecutionListener {
  private final Launcher launcher = LauncherFactory.create();
  /** The method under way. The tests that a factory makes count as that factory. */
  private String running = "";
  private String runningId;

  private static String nameOf(TestSource source) {
    if (!(source instanceof MethodSource)) return "";
    return CounterfoilTests.nameOf(((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName());
  }

  public void run(Set<Class<?>> classes) {
    PostDiscoveryFilter filter = test -> FilterResult.includedIf(CounterfoilTests.isWanted(nameOf(test.getSource().orElse(null))));
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(filter);
    for (Class<?> each : classes) request.selectors(DiscoverySelectors.selectClass(each));
    running = "";
    launcher.execute(request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false").build(), this);
  }

  public void executionStarted(TestIdentifier test) {
    if (!running.isEmpty()) return;
    running = nameOf(test.getSource().orElse(null));
    runningId = test.getUniqueId();
    CounterfoilTests.mark(running);
  }

  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.FAILED)
      CounterfoilTests.report("failed", running, result.getThrowable().orElse(null));
    else if (test.isTest())
      CounterfoilTests.report(result.getStatus() == TestExecutionResult.Status.ABORTED ? "skipped" : "passed", running, null);
    if (running.isEmpty() || !test.getUniqueId().equals(runningId)) return;
    running = "";
    CounterfoilTests.mark("");
  }
}
