"""What switched code calls, and the runner's side of protocol.ts. It is loaded only in a run that has switched code."""

import builtins
import json
import os
import select
import signal
import sys
from time import monotonic

FOLDER = os.environ["COUNTERFOIL_SWITCH"]
MAX_DEPTH, MAX_PARTS, MAX_SHAPES, MAX_TEXT = 3, 12, 40, 200
# For each place and test: how many calls are logged, and how many of their results are described.
MAX_CALLS, MAX_DESCRIBED = 24, 4
# Tests replace these, so they are taken before any runs.
write_bytes, to_json = os.write, json.dumps
hits = os.open(FOLDER + "/hits", os.O_WRONLY | os.O_APPEND)
on, changes, seen, described = [], {}, set(), {}
# A server that a test has started cannot tell when the next test begins, so it soon forgets what it has logged.
forget_at = 0.0


def log(line):
    try:
        write_bytes(hits, (line + "\n").encode())
    except OSError:
        pass


def logging(first, count):
    global forget_at
    if forget_at is not None and monotonic() > forget_at:
        forget_at = monotonic() + 0.005
        seen.clear()
    if first not in seen:
        seen.add(first)
        log("%d" % first)
    return 0


def switching(first, count):
    for each in on:
        if first <= each < first + count:
            if first not in seen:
                seen.add(first)
                log("%d" % first)
            return each - first + 1
    return 0


def passing(first, value, given):
    if not on and described.setdefault(first, 0) < MAX_CALLS:
        described[first] += 1
        try:
            shapes = shapes_of(value) if described[first] <= MAX_DESCRIBED else []
            log("%d %s" % (first, to_json({"shapes": shapes, "call": [simply(each) for each in given + [value]]})))
        except Exception:
            pass
    return changes[first](value, given) if builtins.__cf__(first, 1) else value


def simply(value):
    """A value that code can be given as a literal, or else an empty list."""
    kind = type(value)
    is_small = (kind is str and len(value) <= MAX_TEXT) or (kind in (int, float) and abs(value) < 2**53)
    return value if is_small or value is None or kind is bool else []


def type_of(value):
    kind = type(value)
    if kind in (str, bytes):
        return "text" if len(value) > 2 else "word"
    if kind in (list, tuple) and len(value) > 1 and value[0] is not value[-1]:
        return "sequence"
    if kind is list:
        return "list" if value else "empty"
    if kind in (set, frozenset) and value:
        return "set"
    known = {bool: "truth", int: "integer", float: "fraction", type(None): "null"}
    return known.get(kind) or (kind.__name__ in ("Decimal", "Fraction") and "integer")


def parts_of(value):
    if issubclass(type(value), (list, tuple)):
        places = range(len(value)) if len(value) <= 4 else (0, 1, len(value) - 1)
        return [(["index", at], value[at]) for at in places]
    if issubclass(type(value), dict):
        return [(["key", key], part) for key, part in dict.items(value) if type(key) is str][:MAX_PARTS]
    try:
        held = {} if callable(value) else object.__getattribute__(value, "__dict__")
    except AttributeError:
        held = {}
    return [(["attribute", key], part) for key, part in held.items() if not key.startswith("_")][:MAX_PARTS]


def shapes_of(value):
    """The way to each part of a value, and its type, the outer ones first."""
    shapes, waiting = [], [([], value)]
    for path, part in waiting:
        inner = parts_of(part) if len(path) < MAX_DEPTH else []
        kind = type_of(part) or (not path and not inner and "other")
        if kind:
            shapes.append([path, kind])
        if len(waiting) < MAX_SHAPES:
            waiting.extend((path + [step], each) for step, each in inner)
    return shapes


def calls():
    return sys.modules["counterfoil_python"].beside("counterfoil_calls")


def set_state(text):
    ids, made, orders = (text.split("\n") + ["", ""])[:3]
    if orders:
        calls().order(json.loads(orders))
    on[:] = [int(each) for each in ids.split()]
    changes.update((int(key), eval("lambda value, given: (%s)(value)" % change, {})) for key, change in json.loads(made or "{}").items())
    seen.clear()
    builtins.__cf__ = switching if on else logging


def mark(names):
    """Says that this test begins or, with no names, that fixtures for several tests run."""
    global forget_at
    forget_at = None
    if "counterfoil_calls" in sys.modules:
        calls().mark(names)
    if not on:
        seen.clear()
        described.clear()
        log("# %f %s" % (monotonic() * 1000, to_json(names)))


def pass_switch_on():
    """A test may give a child process an environment of its own. Switched code there still needs this module."""
    import subprocess

    start = subprocess.Popen.__init__
    ours = {name: os.environ.get(name, "") for name in ("COUNTERFOIL_SWITCH", "COUNTERFOIL_PYTHON_START")}
    hook = os.environ.get("COUNTERFOIL_PYTHON_PATH", "")

    def start_with_switch(self, *args, **keywords):
        env = keywords.get("env")
        if env is not None and "PYTHONPATH" not in {key.decode() for key in env if isinstance(key, bytes)}:
            paths = [each for each in str(env.get("PYTHONPATH", "")).split(":") if each and each != hook]
            keywords["env"] = {**env, **ours, "PYTHONPATH": ":".join([hook] + paths)}
        start(self, *args, **keywords)

    start_with_switch.__wrapped__ = start
    subprocess.Popen.__init__ = start_with_switch


class Server:
    """Each request runs in a fork, so nothing that a mutant does in memory can reach the next."""

    def __init__(self):
        self.requests = os.open(FOLDER + "/requests", os.O_RDWR)
        self.answers = os.open(FOLDER + "/answers", os.O_RDWR)

    def next(self):
        os.read(self.requests, 1)
        return self.current()

    def current(self):
        with open(FOLDER + "/request.json", "rb") as file:
            return json.load(file)

    def put_back(self):
        write_bytes(self.requests, b".")

    def fork_for(self, request):
        """True in the fork, which has the mutants on and must end by `leave`. False here, once it has been answered."""
        write_state(request["state"])
        write_bytes(self.answers, b"b")
        alive, self.lifeline = os.pipe()
        child = os.fork()
        if child == 0:
            os.setpgid(0, 0)
            set_state(request["state"])
            return True
        os.close(self.lifeline)
        has_ended = select.select([alive], [], [], request["ms"] / 1000)[0]
        answer = (os.read(alive, 1) or b"x") if has_ended else b"h"
        os.close(alive)
        for target in (-child, child):
            try:
                os.kill(target, signal.SIGKILL)
            except OSError:
                pass
        write_state("")
        os.unlink(FOLDER + "/request.json")
        # A fork that has finished writes nothing more, so there is no need to wait for its memory to be freed.
        if answer == b"d":
            write_bytes(self.answers, answer)
        os.waitpid(child, 0)
        if answer != b"d":
            write_bytes(self.answers, answer)
        return False

    def leave(self):
        write_bytes(self.lifeline, b"d")
        os._exit(0)

    def fail(self):
        os.unlink(FOLDER + "/request.json")
        write_bytes(self.answers, b"x")


def write_state(text):
    with open(FOLDER + "/state", "w") as file:
        file.write(text)


with open(FOLDER + "/state") as state:
    set_state(state.read())
builtins.__cfv__ = passing
builtins.__cfw__ = lambda number: calls().watching(number)
builtins.__cfp__ = lambda number: calls().passing(number)
pass_switch_on()
