"""Describes, copies and makes the values of call-protocol.ts."""

import copy
import datetime
import decimal
import fractions
import functools
import itertools
import re
from collections.abc import Iterator

MAX_PARTS, MAX_TEXT, MAX_DEPTH = 60, 4000, 6
ADDRESS = re.compile(r"0x[0-9a-f]{6,}|id='\d+'")
CONVERTS = re.compile(r"(as|to)_?(str|string|text|json|dict|list)$")
ATOMS = (datetime.date, datetime.time, datetime.datetime, datetime.timedelta, decimal.Decimal, fractions.Fraction)
NAMES = dict(datetime=datetime, Decimal=decimal.Decimal, Fraction=fractions.Fraction)
SEQUENCES = {list: "list", tuple: "tuple", set: "set", frozenset: "set"}
CUT = {"type": "cut"}


def equals_anything(value):
    """Whether a class of the project's own has made an object equal to two values that differ."""
    if not hasattr(type(value).__eq__, "__code__"):
        return False
    for pair in ((7654321, -1234567), (0.7654, -1.2345), ("qzv one", "jxk two"), ([7654321], ["qzv"]), ({"q": 1}, {"z": 2})):
        try:
            if all((value == other) is True for other in pair):
                return True
        except Exception:
            pass
    return False


def public_parts(value, reads_properties):
    names = list(getattr(value, "__dict__", ()))
    for kind in type(value).__mro__:
        for name, held in vars(kind).items():
            is_property = isinstance(held, (property, functools.cached_property))
            if type(held).__name__ == "member_descriptor" or (is_property and reads_properties):
                names.append(name)
    for name in dict.fromkeys(names):
        try:
            if not name.startswith("_"):
                yield name, getattr(value, name)
        except Exception:
            pass


def conversions(value):
    """What methods such as `as_string` and `to_dict` give. An object may show its state in no other way."""
    for name in filter(CONVERTS.match, dir(type(value))):
        method = getattr(type(value), name, None)
        try:
            if hasattr(method, "__code__"):
                yield name + "()", method(value)
        except Exception:
            pass


def describe(whole, may_use, room=600):
    """`may_use` lets it drain iterators and read properties, which is for copies and results."""
    left, inside = [room], set()

    def visit(value, depth):
        kind = type(value)
        left[0] -= 1
        if value is None or kind is bool or (kind is int and abs(value) < 2**53):
            return value
        if kind is str and len(value) <= MAX_TEXT:
            return value
        if kind is bytes and len(value) <= MAX_TEXT:
            return {"type": "bytes", "text": value.decode("latin1")}
        if kind is float:
            return {"type": "float", "text": repr(value)}
        if depth > MAX_DEPTH or left[0] <= 0 or id(value) in inside:
            return CUT
        inside.add(id(value))
        try:
            return compound(value, kind, depth)
        except Exception:
            # An iterator raises what its function would have.
            if depth == 0 and may_use and isinstance(value, Iterator):
                raise
            return CUT
        finally:
            inside.discard(id(value))

    def compound(value, kind, depth):
        def items(parts):
            return [visit(part, depth + 1) for part in itertools.islice(parts, MAX_PARTS)]

        def entries(pairs):
            return [items(pair) for pair in itertools.islice(pairs, MAX_PARTS)]

        if kind in (int, range) or (kind in ATOMS and getattr(value, "tzinfo", None) in (None, datetime.timezone.utc)):
            return {"type": "atom", "text": repr(value)}
        if kind in SEQUENCES and len(value) <= MAX_PARTS:
            return {"type": SEQUENCES[kind], "items": items(value)}
        if kind is dict and len(value) <= MAX_PARTS:
            return {"type": "dict", "entries": entries(value.items())}
        if isinstance(value, Iterator) and not hasattr(value, "read"):
            return {"type": "iterator", "items": items(value)} if may_use else {"type": "object", "name": "iterator"}
        if isinstance(value, type):
            return {"type": "object", "name": "class", "text": value.__name__}
        if kind.__name__ in ("function", "method", "builtin_function_or_method", "partial", "module"):
            return {"type": "object", "name": "function"}
        if may_use and equals_anything(value):
            return {"type": "anything", "name": kind.__name__}
        described = {"type": "object", "name": kind.__name__}
        if isinstance(value, (set, frozenset)):
            return dict(described, text="%d parts" % len(value))
        if hasattr(value, "getvalue") and kind.__module__ == "_io":
            described["text"] = repr(value.getvalue())[:MAX_TEXT]
        elif kind.__repr__ is not object.__repr__ or kind.__str__ is not object.__str__:
            described["text"] = ADDRESS.sub("…", (str if kind.__repr__ is object.__repr__ else repr)(value))[:MAX_TEXT]
        converted = conversions(value) if may_use and depth == 0 else ()
        return dict(described, entries=entries(itertools.chain(converted, public_parts(value, may_use and depth < 2))))

    return visit(whole, 0)


def copies_of(values):
    """What cannot be copied is shared."""
    memo, copies = {}, []
    for value in values:
        before = dict(memo)
        try:
            copies.append(value if type(value) is object else copy.deepcopy(value, memo))
        except Exception:
            memo = before
            copies.append(value)
    return copies


def make(value, live):
    """`live` gives the anchor's arguments, for the parts that have a path."""
    if not isinstance(value, dict):
        return value
    kind = value["type"]
    if "path" in value:
        return functools.reduce(lambda at, n: list(at.values() if type(at) is dict else at)[n], value["path"], live())
    if kind == "dict":
        return {make(key, live): make(part, live) for key, part in value["entries"]}
    if "items" in value:
        return {"list": list, "tuple": tuple, "set": set}[kind](make(part, live) for part in value["items"])
    if kind == "bytes":
        return value["text"].encode("latin1")
    return float(value["text"]) if kind == "float" else eval(value["text"], dict(NAMES))
