"""Keeps pytest warm. One process waits before any of the project is loaded, and a fork of it waits after collection."""

import gc
import os

import counterfoil_switch as switch
from counterfoil_python import is_selected, read_selection
from pluggy import HookimplMarker

hookimpl = HookimplMarker("pytest")
WANTS_ANOTHER = 77


def serve(report, config, address_of):
    """Returns in each fork, which goes on as pytest would."""
    server = switch.Server()
    while True:
        request = server.next()
        report.selection = read_selection(report.folder)
        if request["fresh"]:
            if server.fork_for(request):
                return join(report, config, Turn(server, report))
            continue
        collector = os.fork()
        if collector == 0:
            files = set(request["files"]) | set(report.selection)
            report.selection = dict.fromkeys(files)
            return join(report, config, Collected(server, report, files, address_of))
        if os.waitpid(collector, 0)[1] >> 8 != WANTS_ANOTHER and os.path.exists(switch.FOLDER + "/request.json"):
            server.fail()


def join(report, config, plugin):
    report.reopen()
    config.pluginmanager.register(plugin)


class Turn:
    """Answers one request, and ends without pytest's summary."""

    def __init__(self, server, report):
        self.server, self.report = server, report

    @hookimpl(tryfirst=True)
    def pytest_sessionfinish(self):
        self.leave()

    def leave(self):
        self.report.write(end=True)
        self.server.leave()


class Collected(Turn):
    def __init__(self, server, report, files, address_of):
        Turn.__init__(self, server, report)
        self.files, self.address_of = files, address_of

    @hookimpl(tryfirst=True)
    def pytest_sessionfinish(self):
        os._exit(1)

    @hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        by_file = {}
        for item in session.items:
            file, names = self.address_of(session.config, item.nodeid)
            by_file.setdefault(os.path.realpath(file), []).append((item, file, names))
        self.report.write(end=True)
        # Otherwise each fork would copy the memory that its collector touches.
        gc.freeze()
        request = self.server.current()
        while True:
            selection = read_selection(self.report.folder)
            if request["fresh"] or not self.files.issuperset(selection):
                self.server.put_back()
                os._exit(WANTS_ANOTHER)
            known = [each for file in selection for each in by_file.get(file, [])]
            items = [item for item, file, names in known if is_selected(selection, file, names)]
            if self.server.fork_for(request):
                self.run(session, items)
            request = self.server.next()

    def run(self, session, items):
        self.report.reopen()
        switch.mark([])
        try:
            for item, following in zip(items, items[1:] + [None]):
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            self.leave()
        finally:
            os._exit(1)
