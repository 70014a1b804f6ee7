"""Stands in for a container engine. It carries out a Dockerfile in a folder, with this machine's tools for the image's."""
import os
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

OWN = {"app", "testbed", "bases", "tests", "solution", "logs", "opt", "linked", "proc", "dev", "eval.sh"}
INSTALLS_A_TOOL = re.compile(r"ldconfig|pip install|npm install --global|apt-get")


class Image:
    def __init__(self, scratch):
        self.root = Path(tempfile.mkdtemp(dir=scratch))
        self.workdir = "/"
        (self.root / "linked").mkdir()

    def path(self, inner):
        return self.root / str(inner).lstrip("/")

    def copy(self, source, target):
        shutil.copytree(source, self.path(target), symlinks=True, dirs_exist_ok=True)

    def run(self, argv, cwd=None, env=None):
        shown = [each for each in [*Path("/").iterdir(), *Path("/opt").glob("*")] if each.is_dir() and each.name not in OWN]
        binds = [word for each in shown for word in ("--bind", each, each)]
        start = ["bwrap", "--bind", self.root, "/", *binds, "--dev", "/dev", "--proc", "/proc", "--chdir", cwd or self.workdir]
        variables = {**os.environ, **(env or {}), "PATH": "/linked:" + os.environ["PATH"]}
        return subprocess.run([*start, *argv], env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def build(dockerfile, context, scratch):
    stages = {}
    for line in filter(None, Path(dockerfile).read_text().split("\n")):
        word, rest = line.split(" ", 1)
        if word == "FROM":
            image = stages[rest.split(" ")[-1]] = Image(scratch)
        elif word == "WORKDIR":
            image.workdir = rest
            image.path(rest).mkdir(parents=True, exist_ok=True)
        elif word == "COPY":
            *origin, source, target = rest.split(" ")
            stage = origin and stages.get(origin[0].removeprefix("--from="))
            if stage or not origin:
                image.copy(stage.path(source) if stage else Path(context, source), target)
        elif word == "RUN" and not INSTALLS_A_TOOL.search(rest):
            ran = image.run(json.loads(rest) if rest[0] == "[" else ["sh", "-c", rest.replace("/usr/local/bin", "/linked")])
            assert ran.returncode == 0, f"{line}\n{ran.stdout}"
    return image
