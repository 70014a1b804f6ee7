"""Runs as each Python in a run starts. It starts a runner's hook when that runner is imported, and writes the reports."""

import atexit
import os
import sys


class Report:
    """One JSON object a line, written as results come. While it is open, a runner that a test starts cannot report."""

    opened = 0

    def __init__(self, runner, folder):
        self.runner, self.folder, self.file = runner, folder, None
        self.pid = os.getpid()
        self.selection = read_selection(folder)

    @classmethod
    def claim(cls, runner):
        folder = os.environ.pop("COUNTERFOIL_REPORTS", None)
        return folder and cls(runner, folder)

    def write(self, **line):
        import json
        import time

        # A test that forks must not report twice.
        if os.getpid() != self.pid:
            return
        if self.file is None:
            Report.opened += 1
            name = "%d-%d-%d.%s.jsonl" % (time.time() * 1000, self.pid, Report.opened, self.runner)
            self.file = os.open(os.path.join(self.folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
            self.write(installed=[each for each in sys.path if each.endswith("-packages")], launch=LAUNCH)
        # Tests may patch both, so these were taken before any ran.
        Report.dumps = getattr(Report, "dumps", json.dumps)
        write_bytes(self.file, (Report.dumps(line) + "\n").encode())

    def reopen(self):
        """Has a fork of ours write a report of its own."""
        self.pid, self.file = os.getpid(), None

    def end(self):
        if self.file is not None:
            self.write(end=True)
        os.environ["COUNTERFOIL_REPORTS"] = self.folder


write_bytes = os.write
# Before version 3.10, Python does not keep its own options.
LAUNCH = None
if hasattr(sys, "orig_argv") and "COUNTERFOIL_REPORTS" in os.environ and "COUNTERFOIL_SERVE" not in os.environ:
    LAUNCH = dict(command=[sys.executable] + sys.orig_argv[1:], cwd=os.getcwd(), env=dict(os.environ))


def beside(name):
    """Loads another of our scripts."""
    return sys.modules.get(name) or load(os.path.join(SCRIPTS, name + ".py"))


def mark(names):
    if SWITCH:
        SWITCH.mark(names)


def read_selection(folder):
    import json

    with open(os.path.join(folder, "selection.json"), "rb") as file:
        return json.load(file)


def is_selected(selection, file, names):
    if selection is None or file is None:
        return True
    wanted = selection.get(os.path.realpath(file), [])
    return wanted is None or any(each == names[: len(each)] for each in wanted)


class AfterImport:
    hooks = dict(each.split("=", 1) for each in os.environ.get("COUNTERFOIL_PYTHON_HOOKS", "").splitlines())

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name not in cls.hooks:
            return None
        others = (each for each in sys.meta_path[sys.meta_path.index(cls) + 1 :] if hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_hook(module):
            execute(module)
            if module.__name__ == name:
                load(cls.hooks[name]).hook(module)

        spec.loader.exec_module = execute_and_hook
        return spec


def load(script):
    module = type(sys)(os.path.splitext(os.path.basename(script))[0])
    sys.modules[module.__name__] = module
    with open(script, "rb") as file:
        exec(compile(file.read(), script, "exec"), vars(module))
    return module


def log_loads(log=os.environ.get("COUNTERFOIL_LOADS"), library=os.path.dirname(os.__file__)):
    """Notes each module that this process has run, after its file's ctime."""
    lines = []
    for module in list(sys.modules.values()) if log else []:
        try:
            path = os.path.realpath(object.__getattribute__(module, "__dict__")["__file__"])
            if "-packages" in path or not path.startswith(library):
                lines.append("%f %s\n" % (os.stat(path).st_ctime * 1000, path))
        except Exception:
            pass
    if lines:
        write_bytes(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), os.fsencode("".join(lines)))


SCRIPTS = os.path.dirname(os.environ["COUNTERFOIL_PYTHON_START"])
SWITCH = os.environ.get("COUNTERFOIL_SWITCH") and beside("counterfoil_switch")
atexit.register(log_loads)
sys.meta_path.insert(0, AfterImport)
