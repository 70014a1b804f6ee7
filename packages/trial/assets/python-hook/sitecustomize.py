"""Runs as each Python in a trial starts: imports that lead to the user's tree are taken from the workspace."""

import os
import sys

ORIGIN = os.environ.get("COUNTERFOIL_ORIGIN")
WORKSPACE = os.environ.get("COUNTERFOIL_WORKSPACE")


def is_within(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def counterpart(path):
    real = os.path.realpath(path)
    if not is_within(ORIGIN, real) or is_within(WORKSPACE, real):
        return path
    installations = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)]
    if any(is_within(ORIGIN, each) and is_within(each, real) for each in installations):
        return path
    if {"site-packages", "node_modules"} & set(real[len(ORIGIN) :].split(os.sep)):
        return path
    return WORKSPACE + real[len(ORIGIN) :]


class WorkspaceFinder:
    """Editable installs may bring finders of their own, which never consult sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return cls.redirect(spec)
        return None

    @staticmethod
    def redirect(spec):
        moved = counterpart(spec.origin) if spec.has_location else spec.origin
        if moved == spec.origin:
            return spec
        if not os.path.exists(moved):
            raise ModuleNotFoundError("No module named %r in the tree under trial" % spec.name, name=spec.name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(spec.name, moved)


def name_pytest_report():
    """Each pytest gets a report of its own, except one that a test starts, whose results are not the suite's."""
    reports = os.environ.get("COUNTERFOIL_REPORTS")
    if "PYTEST_CURRENT_TEST" in os.environ:
        os.environ.pop("COUNTERFOIL_REPORTS", None)
        reports = None
    own = reports and os.path.join(reports, "pytest-%d.xml" % os.getpid())
    os.environ["COUNTERFOIL_PYTEST_REPORT"] = own or os.devnull
    if own:
        follow_named_report(own)


def follow_named_report(own):
    """pytest writes one report, so a path in its arguments takes the place of ours. It is copied on the way out."""
    arguments = [part for each in getattr(sys, "argv", []) for part in each.split("=", 1)]
    paths = [path for flag, path in zip(arguments, arguments[1:]) if flag in ("--junitxml", "--junit-xml")]
    if not paths:
        return
    named = os.path.abspath(os.path.expanduser(os.path.expandvars(paths[-1])))

    def written_at():
        return os.stat(named).st_ctime_ns if os.path.isfile(named) else None

    def copy(earlier):
        if "_pytest.junitxml" in sys.modules and written_at() not in (None, earlier):
            with open(named, "rb") as source, open(own, "wb") as target:
                target.write(source.read())

    import atexit

    atexit.register(copy, written_at())


def run_shadowed_hook():
    from importlib.machinery import PathFinder

    others = [each for each in sys.path if os.path.basename(each) != "python-hook"]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if ORIGIN and WORKSPACE:
    sys.path[:] = [counterpart(each) for each in sys.path]
    sys.meta_path.insert(0, WorkspaceFinder)
    name_pytest_report()
run_shadowed_hook()
