// Runs tests with JUnit 4, which also runs those of JUnit 3.
import java.util.Set;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;

final class CounterfoilJunit4 extends RunListener implements CounterfoilTests.Framework {
  private boolean isReported;

  private static String nameOf(Description test) {
    return CounterfoilTests.nameOf(test.getClassName(), test.getMethodName());
  }

  public void run(Set<Class<?>> classes) {
    JUnitCore core = new JUnitCore();
    core.addListener(this);
    Filter filter = new Filter() {
      public boolean shouldRun(Description test) {
        return test.isTest() ? CounterfoilTests.isWanted(nameOf(test)) : test.getChildren().stream().anyMatch(this::shouldRun);
      }

      public String describe() {
        return "the wanted tests";
      }
    };
    for (Class<?> each : classes) core.run(Request.aClass(each).filterWith(filter));
  }

  public void testStarted(Description test) {
    isReported = false;
    CounterfoilTests.mark(nameOf(test));
  }

  public void testFailure(Failure failure) {
    isReported = true;
    CounterfoilTests.report("failed", nameOf(failure.getDescription()), failure.getException());
  }

  public void testAssumptionFailure(Failure failure) {
    isReported = true;
    CounterfoilTests.report("skipped", nameOf(failure.getDescription()), null);
  }

  public void testFinished(Description test) {
    if (!isReported) CounterfoilTests.report("passed", nameOf(test), null);
    CounterfoilTests.mark("");
  }
}
