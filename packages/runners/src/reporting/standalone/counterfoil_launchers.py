"""tox and nox give each command an environment of their own. This keeps our hooks in it."""

import os
import subprocess

NAMES = ("PYTEST_ADDOPTS", "PYTHONDONTWRITEBYTECODE")


def hook(_):
    start = subprocess.Popen.__init__
    ours = {name: value for name, value in os.environ.items() if name.startswith("COUNTERFOIL_") or name in NAMES}
    folder = os.environ.get("COUNTERFOIL_PYTHON_PATH", "")

    def start_with_hooks(self, *args, **keywords):
        env = keywords.get("env")
        if env is not None and "COUNTERFOIL_REPORTS" in os.environ:
            paths = [each for each in env.get("PYTHONPATH", "").split(":") if each and each != folder]
            keywords["env"] = {**ours, **env, "PYTHONPATH": ":".join([folder] + paths)}
        start(self, *args, **keywords)

    subprocess.Popen.__init__ = start_with_hooks
