"""What watched code calls: the runner's side of call-protocol.ts. Other inputs are tried in a fork, so the test goes on unharmed."""

import functools
import inspect
import json
import os
import random
import select
import signal
import sys
from time import monotonic

MAX_IN_A_TEST, MAX_RECORDED, CALL_SECONDS, MAX_HANGS = 60, 600, 0.2, 3
values = sys.modules["counterfoil_python"].beside("counterfoil_values")
# Tests replace these, so they are taken before any runs.
write_bytes, to_json, fork, leave, random_state = os.write, json.dumps, os.fork, os._exit, random.getstate
hits = os.open(os.environ["COUNTERFOIL_SWITCH"] + "/hits", os.O_WRONLY | os.O_APPEND)
orders, test, is_busy = None, "[]", False
counts, recorded, passed = {}, {}, set()


class Late(BaseException):
    pass


def log(**line):
    write_bytes(hits, ("@ " + to_json(line) + "\n").encode())


def order(given):
    global orders
    orders = given


def mark(names):
    global test
    test = to_json(names)
    counts.clear()
    passed.clear()


def passing(point):
    if orders is not None and point not in passed:
        passed.add(point)
        if not is_busy and "anchors" not in orders:
            log(point=point)


def watching(number):
    def decorate(func):
        def plain(*given, **named):
            enter(number, func, given, named)
            return func(*given, **named)

        def generator(*given, **named):
            return (yield from plain(*given, **named))

        async def coroutine(*given, **named):
            return await plain(*given, **named)

        if inspect.isasyncgenfunction(func):
            return func
        is_generator, is_coroutine = inspect.isgeneratorfunction(func), inspect.iscoroutinefunction(func)
        return functools.wraps(func)(generator if is_generator else coroutine if is_coroutine else plain)

    return decorate


def describe_call(pairs, may_use):
    def one(value):
        return values.describe(value, may_use and not hasattr(value, "__next__"), 200)

    return {"type": "call", "entries": [[key, one(value)] for key, value in pairs]}


def enter(number, func, given, named):
    global is_busy
    if is_busy:
        passed.add(-number)
    if orders is None or is_busy:
        return
    nth = counts[number] = counts.get(number, -1) + 1
    call = dict(test=test, id=number, nth=nth)
    anchors = [each for each in orders.get("anchors", ()) if all(each[key] == call[key] for key in call)]
    is_full = nth >= MAX_IN_A_TEST or (nth > 0 and recorded.get(number, 0) >= MAX_RECORDED)
    if not anchors and ("anchors" in orders or is_full):
        return
    recorded[number] = recorded.get(number, 0) + 1
    live = list(enumerate(given)) + list(named.items())
    is_busy = True
    try:
        log(call=call, given=describe_call(live, False), module=func.__module__)
        for anchor in anchors:
            seconds = anchor["ms"] / 1000
            in_fork(lambda: try_inputs(anchor["inputs"], seconds, func, [value for _, value in live]), seconds)
            anchor["inputs"] = []
    finally:
        is_busy = False
        passed.clear()


def in_fork(work, seconds):
    alive, lifeline = os.pipe()
    child = fork()
    if child == 0:
        try:
            work()
        finally:
            leave(0)
    os.close(lifeline)
    select.select([alive], [], [], seconds + 1)
    os.close(alive)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)


def try_inputs(inputs, seconds, func, live):
    def stop(*_):
        raise Late()

    signal.signal(signal.SIGALRM, stop)
    quiet = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(quiet, stream)
    ends_at, hangs = monotonic() + seconds, 0
    for number, call in inputs:
        if monotonic() > ends_at or hangs == MAX_HANGS:
            return
        passed.clear()
        chance, results = random_state(), {}
        try:
            signal.setitimer(signal.ITIMER_REAL, CALL_SECONDS, CALL_SECONDS)
            result, again = attempt(call, func, live), attempt(call, func, live)
            signal.setitimer(signal.ITIMER_REAL, 0)
            if result and chance == random_state():
                results = dict(result=result) if result == again else dict(result=result, again=again)
        except Late:
            signal.setitimer(signal.ITIMER_REAL, 0)
            hangs += 1
        log(input=number, points=list(passed), **results)


def attempt(call, func, live):
    """Makes one call. None if its arguments cannot be made."""
    copies = functools.lru_cache(None)(lambda: values.copies_of(live))
    try:
        pairs = [(key, values.make(value, copies)) for key, value in call["entries"]]
    except Exception:
        return None
    try:
        value = func(*(v for k, v in pairs if type(k) is int), **{k: v for k, v in pairs if type(k) is str})
        returned = values.describe(awaited(value) if inspect.iscoroutine(value) else value, True)
    except (Exception, SystemExit) as error:
        kinds = [kind.__name__ for kind in type(error).__mro__]
        return dict(raised=kinds, message=values.ADDRESS.sub("…", str(error))[:200], after=None)
    return dict(returned=returned, after=describe_call(pairs, True))


def awaited(coroutine):
    import asyncio

    # The test's own loop may be running, and stands still in this fork.
    asyncio._set_running_loop(None)
    return asyncio.run(coroutine)
