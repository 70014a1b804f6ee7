"""Runs as each Python in a trial starts, and starts our hooks.

In a copy of the project, imports that lead to the user's tree are also taken from that copy."""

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


def start_runner_hooks():
    script = os.environ.get("COUNTERFOIL_PYTHON_START")
    if script and "counterfoil_python" not in sys.modules:
        module = sys.modules["counterfoil_python"] = type(sys)("counterfoil_python")
        with open(script, "rb") as file:
            exec(compile(file.read(), script, "exec"), vars(module))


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
start_runner_hooks()
run_shadowed_hook()
