"""A pytest plugin that reports each test, and runs only the selected ones."""

import os

from counterfoil_python import Report, beside, is_selected, mark, read_selection
from pluggy import HookimplMarker

hookimpl = HookimplMarker("pytest")
NO_TESTS_COLLECTED = 5


def hook(config_module):
    config_module.default_plugins += (__name__,)
    # The XML is only for a Python that does not load this plugin.
    os.environ["COUNTERFOIL_PYTEST_REPORT"] = os.devnull


@hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    report = Report.claim("pytest")
    if report and "COUNTERFOIL_MUTANTS" in os.environ:
        make_lean(early_config, args)
    if report and os.environ.pop("COUNTERFOIL_SERVE", None):
        beside("counterfoil_pytest_server").serve(report, early_config, address_of)
    if report:
        os.environ["COUNTERFOIL_PYTEST_REPORTS"] = report.folder
        early_config.add_cleanup(report.end)
        early_config.pluginmanager.register(Recorder(report, early_config))
        early_config.pluginmanager.register(Selector(report.selection))
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if report and type(error).__name__ == "ConftestImportFailure":
        root = str(early_config.rootdir)
        failure = dict(outcome="failed", group="unloadable", message=str(error))
        report.write(test=dict(failure, file=str(error.path), names=[], folder=root))
        report.end()


def make_lean(config, args):
    """With mutants, coverage and long accounts of a failure only take time, and a fork cannot have workers."""
    options = config.known_args_namespace
    added = ["--tb=no", "--maxfail=0"]
    if getattr(options, "cov_source", None):
        options.cov_source = []
        added.append("--no-cov")
    if hasattr(options, "numprocesses") and "COUNTERFOIL_SWITCH" in os.environ:
        added += ["--numprocesses=0", "--dist=no"]
    end = args.index("--") if "--" in args else len(args)
    args[end:end] = added
    config.pluginmanager.register(Marker())


class Marker:
    """Tells the switch which test runs."""

    names = []

    @hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        self.names = address_of(item.config, item.nodeid)[1]
        mark(self.names)
        yield
        mark([])

    @hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        is_shared = fixturedef.scope != "function"
        if is_shared:
            mark([])
        yield
        if is_shared:
            mark(self.names)


def pytest_configure(config):
    """A worker of pytest-xdist reports nothing, but has to collect the same tests as the others."""
    folder = hasattr(config, "workerinput") and os.environ.pop("COUNTERFOIL_PYTEST_REPORTS", None)
    if folder:
        config.pluginmanager.register(Selector(read_selection(folder)))


def without_group(nodeid):
    """Under `--dist loadgroup`, pytest-xdist adds `@group` to a node id."""
    return nodeid[: nodeid.rindex("@")] if nodeid.rfind("@") > max(nodeid.rfind("]"), nodeid.rfind("::")) > 0 else nodeid


def address_of(config, nodeid):
    """The file and names in a node id. A parameter may hold anything, so it is set aside first."""
    nodeid = without_group(nodeid)
    plain, bracket, parameters = nodeid.partition("::")[2].partition("[")
    names = plain.split("::") if plain else []
    if names:
        names[-1] += bracket + parameters
    return os.path.normpath(os.path.join(str(config.rootdir), nodeid.partition("::")[0])), names


class Selector:
    def __init__(self, selection):
        self.selection = selection

    @hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        """Importing a module takes time, so one with no selected test is not even imported."""
        path = os.path.realpath(str(getattr(collector, "path", None) or collector.fspath))
        is_module = os.path.isfile(path) and os.path.basename(path) != "__init__.py"
        if self.selection is not None and is_module and path not in self.selection:
            collector.collect = list
        yield

    @hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        items[:] = [item for item in items if is_selected(self.selection, *address_of(config, item.nodeid))]

    def pytest_sessionfinish(self, session):
        if self.selection is not None and session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = str(report.longrepr).splitlines()
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    message = crash.message if crash else "\n".join(errors or lines[-5:])
    # In a finding, this advice would read as ours.
    return message.replace("\n  Use -v to get more diff", "")


def trace_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return "%s:%s" % (crash.path, crash.lineno) if crash else ""


class Recorder:
    def __init__(self, report, config):
        self.report, self.config = report, config
        # A test has a report for each of its phases, subtests and attempts.
        self.phases = {}
        self.retried = set()
        self.finished = 0

    def entry(self, nodeid, location=None):
        file, names = address_of(self.config, nodeid)
        # `label` and `place` are turned into an id once the run has ended.
        return dict(file=file, names=names, label=nodeid, place=location and location[0], outcome="failed")

    def pytest_sessionstart(self):
        self.report.write()

    def pytest_collectreport(self, report):
        if report.passed:
            return
        test = self.entry(report.nodeid)
        if report.failed:
            test.update(group="unloadable", message=message_of(report))
        else:
            test.update(group="ran", outcome="skipped")
        if os.path.isdir(test["file"]):
            test["folder"] = test["file"]
        self.report.write(test=test)

    def pytest_runtest_logstart(self, nodeid, location):
        self.report.write(running=self.entry(nodeid, location))

    def pytest_runtest_logreport(self, report):
        self.phases.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid):
        phases = self.phases.pop(nodeid, [])
        if any(each.outcome == "rerun" for each in phases):
            self.retried.add(nodeid)
            last = max(index for index, each in enumerate(phases) if each.outcome == "rerun")
            phases = phases[last + 1 :]
            if not any(each.when == "setup" for each in phases):
                return
        if phases:
            self.finished += 1
            self.report.write(test=self.result_of(nodeid, phases))

    def result_of(self, nodeid, phases):
        test = self.entry(nodeid, phases[0].location)
        failed = [each for each in phases if each.failed]
        subtests = [each for each in phases if hasattr(each, "context")]
        skipped_parts = sum(each.skipped for each in subtests)
        if skipped_parts:
            test["skippedParts"] = skipped_parts
        if failed:
            return dict(test, message=message_of(failed[0]), trace=trace_of(failed[0]))
        ran = any(each.passed and each.when == "call" for each in subtests or phases)
        is_skipped = not ran or any(each.skipped for each in phases if each not in subtests)
        if nodeid in self.retried:
            test["retried"] = True
        return dict(test, outcome="skipped" if is_skipped else "passed")

    def pytest_internalerror(self, excinfo):
        self.report.write(fault="pytest stopped with an internal error: %s" % excinfo.exconly())

    def pytest_keyboard_interrupt(self, excinfo):
        if excinfo.typename != "Interrupted":
            self.report.write(fault="pytest was stopped before it had run every test: %s" % excinfo.exconly())

    @hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session):
        # A worker that crashes finishes nothing.
        for nodeid, phases in list(self.phases.items()):
            if any(each.failed for each in phases):
                self.pytest_runtest_logfinish(nodeid)
        if self.finished < session.testscollected:
            self.report.write(stoppedEarly=True)
        # A later hook may end the process, to get past a thread that hangs.
        self.report.write(end=True)
