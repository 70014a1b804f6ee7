"""Reports each test of the outermost unittest suite, whatever runs it, and runs only the selected ones."""

import os
import re
import sys
import traceback

from counterfoil_python import Report, beside, is_selected, mark, read_selection


def hook(suite_module):
    run = suite_module.TestSuite.run

    def run_and_report(suite, result, *args, **keywords):
        is_worker = getattr(sys.modules.get("multiprocessing"), "parent_process", lambda: None)()
        report = not is_worker and Report.claim("unittest")
        if not report:
            return run(suite, result, *args, **keywords)
        server = os.environ.pop("COUNTERFOIL_SERVE", None) and wait_for_request(report)
        is_empty = report.selection is not None and not keep_selected(suite, report.selection)
        recorder = Recorder(report, result)
        returned = run(suite, result, *args, **keywords)
        recorder.finish(result)
        if server:
            server.leave()
        # Since Python 3.12 a run of no tests fails, which would stop the rest of the command.
        if is_empty:
            result.testsRun = 1
        return returned

    suite_module.TestSuite.run = run_and_report


def wait_for_request(report):
    """Returns in a fork for each request. The project is loaded by now, so a mutant in that code will go unreached."""
    server = beside("counterfoil_switch").Server()
    while not server.fork_for(server.next()):
        pass
    report.reopen()
    report.selection = read_selection(report.folder)
    mark([])
    return server


def keep_selected(suite, selection):
    def stays(test):
        if hasattr(test, "_tests"):
            return keep_selected(test, selection)
        entry = entry_of(test)
        return "group" in entry or is_selected(selection, entry.get("file"), entry["names"])

    suite._tests[:] = [test for test in suite._tests if stays(test)]
    return bool(suite._tests)


def file_of(module):
    path = getattr(sys.modules.get(module), "__file__", None)
    endings = [module.replace(".", os.sep) + each for each in (".py", os.sep + "__init__.py")]
    places = (os.path.join(folder, ending) for folder in sys.path for ending in endings)
    path = path or next(filter(os.path.isfile, places), None)
    return path and os.path.abspath(path)


def module_entry(module, names, group):
    file = file_of(module)
    entry = dict(file=file, names=names, group=group) if file else dict(names=[module] + names, group=group)
    if file and os.path.basename(file) == "__init__.py" and not names:
        entry["folder"] = os.path.dirname(file)
    return entry


def entry_of(test):
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        # A stand-in for a module that failed to load, or skipped itself.
        return module_entry(test._testMethodName, [], "unloadable")
    fixture = kind.__name__ == "_ErrorHolder" and re.match(r"(\w+) \((.*)\)", test.description)
    if fixture:
        step, owner = fixture.groups()
        module, _, name = owner.rpartition(".") if step.endswith("Class") else (owner, "", "")
        return module_entry(module, [name] if name else [], "unloadable" if step.startswith("setUp") else "ran")
    if hasattr(test, "_dt_test"):
        file = test._dt_test.filename
        return dict(file=file and os.path.abspath(file), names=[test.id()])
    if kind.__name__ == "FunctionTestCase" or not hasattr(test, "_testMethodName"):
        return dict(names=[test.id()])
    return dict(file=file_of(kind.__module__), names=[kind.__name__, test._testMethodName])


def message_of(error):
    return "%s: %s" % (error[0].__name__, error[1])


def trace_of(error):
    frames = reversed(traceback.extract_tb(error[2]))
    return "\n".join("%s:%s" % (os.path.abspath(frame.filename), frame.lineno) for frame in frames)


class Recorder:
    """Listens in on a result object of any class."""

    def __init__(self, report, result):
        self.report, self.current, self.entry = report, None, None
        report.write()
        events = dict(
            startTest=self.start,
            stopTest=self.stop,
            addSuccess=lambda test: self.note(test, "passed"),
            addError=lambda test, error: self.fail(test, error),
            addFailure=lambda test, error: self.fail(test, error),
            addSkip=lambda test, reason: self.note(test, "skipped"),
            addExpectedFailure=lambda test, error: self.note(test, "skipped"),
            addUnexpectedSuccess=lambda test: self.note(test, "failed", "it passes, and is expected to fail"),
            addSubTest=lambda test, _, error: self.fail(test, error) if error else self.note(test, "passed"),
        )
        self.events = [name for name in events if hasattr(result, name)]
        for name in self.events:
            setattr(result, name, self.listening(getattr(result, name), events[name]))

    @staticmethod
    def listening(original, listener):
        def method(*args, **keywords):
            listener(*(args + tuple(keywords.values()))[: listener.__code__.co_argcount - hasattr(listener, "__self__")])
            return original(*args, **keywords)

        return method

    def start(self, test):
        self.current, self.entry = test, entry_of(test)
        mark(self.entry["names"])
        self.report.write(running=dict(self.entry, outcome="failed"))

    def fail(self, test, error):
        self.note(test, "failed", message_of(error), trace_of(error))

    def note(self, test, outcome, message=None, trace=None):
        is_subtest = self.current is not None and getattr(test, "test_case", None) is self.current
        if test is not self.current and not is_subtest:
            self.write(dict(entry_of(test), outcome=outcome, message=message))
        elif outcome == "skipped" and is_subtest:
            self.entry["skippedParts"] = self.entry.get("skippedParts", 0) + 1
        elif self.entry.get("outcome") != "failed":
            self.entry.update(outcome=outcome, message=message, trace=trace)

    def stop(self, test):
        if test is self.current:
            self.write(dict({"outcome": "skipped"}, **self.entry))
            self.current = None
            mark([])

    def write(self, entry):
        if "group" in entry and entry["outcome"] == "skipped":
            entry["group"] = "ran"
        self.report.write(test={key: value for key, value in entry.items() if value is not None})

    def finish(self, result):
        for name in self.events:
            delattr(result, name)
        self.report.write(stoppedEarly=bool(result.shouldStop))
        self.report.end()
