#!/usr/bin/env python3
"""Reads Counterfoil's formats with no Counterfoil code; it needs only the jsonschema package.

    consumer.py             runs the conformance corpus
    consumer.py RECEIPT...  checks each receipt's shape, and recomputes its digest and status
"""
import hashlib
import json
import math
import sys
from decimal import Decimal
from pathlib import Path

from jsonschema import Draft202012Validator
from scope import judge
from status import RULES

ROOT = Path(__file__).resolve().parents[2]


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def strict_json(data):
    """Refuses what parsers would read differently: repeated keys, infinities, over 100 levels."""

    def unique(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError("a key is repeated")
        return dict(pairs)

    def check(value, depth):
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError("a number is out of range")
        if isinstance(value, (dict, list)):
            if depth == 100:
                raise ValueError("nested too deep")
            for item in value.values() if isinstance(value, dict) else value:
                check(item, depth + 1)
        return value

    return check(json.loads(data, object_pairs_hook=unique), 0)


def canonical(value):
    """RFC 8785: keys sorted by UTF-16 units, and numbers as JavaScript prints them."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in keys) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    if type(value) in (int, float):
        plain = 1e-6 <= abs(value) < 1e21
        return format(Decimal(repr(float(value))).normalize(), "f" if plain else "e") if value else "0"
    return json.dumps(value, ensure_ascii=False)


def receipt_digest(receipt):
    return sha256(canonical({key: value for key, value in receipt.items() if key != "sha256"}))


def validator(kind):
    return Draft202012Validator(json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_bytes()))


def caught_by(kind, path):
    data = path.read_bytes()
    try:
        texts = [line for line in data.splitlines() if line.strip()] if path.suffix == ".jsonl" else [data]
        values = [strict_json(text) for text in texts]
    except (ValueError, RecursionError):
        return "json"
    return None if all(map(validator(kind).is_valid, values)) else "schema"


def corpus_results():
    for manifest_path in sorted(ROOT.glob("conformance/documents/*/manifest.json")):
        manifest = json.loads(manifest_path.read_bytes())
        for case in manifest["cases"]:
            path = manifest_path.parent / case["file"]
            if path.suffix in (".json", ".jsonl") and "pad_to" not in case:
                expected = case.get("caught_by") if case.get("caught_by") != "rules" else None
                yield path, caught_by(manifest["kind"], path) == expected
                if manifest["kind"] in RULES and (case["valid"] or case["code"] == "status_mismatch"):
                    receipt = strict_json(path.read_bytes())
                    yield path, (RULES[manifest["kind"]](receipt) == receipt["status"]) == case["valid"]

    def vectors(name):
        return json.loads((ROOT / "conformance/vectors" / name).read_bytes())["cases"]

    for case in vectors("receipt-digest.json"):
        yield case["description"], receipt_digest(strict_json(case["receipt"])) == case["sha256"]
    for case in vectors("scope.json"):
        yield case["description"], all(judge(case, path) == wanted for path, wanted in case["paths"].items())
    for case in vectors("ledger.json"):
        head, listed, chained = "0" * 64, {}, True
        for line in filter(None, map(str.strip, case["files"]["ledger.jsonl"].split("\n"))):
            entry = strict_json(line)
            chained = chained and entry["prev"] == head
            head, listed[entry["file"]] = sha256(line), entry["sha256"]
        present = {name: sha256(text) for name, text in case["files"].items() if name.endswith(".json")}
        yield case["description"], head == case["head"] and (chained and listed == present) == (not case["errors"])


def check_receipt(path):
    receipt = strict_json(Path(path).read_bytes())
    kind = receipt["schema_version"].removeprefix("counterfoil.")
    problems = [error.message for error in validator(kind).iter_errors(receipt)]
    if not problems and kind in RULES and RULES[kind](receipt) != receipt["status"]:
        problems.append(f"status is {receipt['status']}, but the content gives {RULES[kind](receipt)}")
    digest = receipt_digest(receipt)
    if digest != receipt.get("sha256"):
        problems.append("sha256 does not match the content")
    print(f"{path}: {digest} {'; '.join(problems) or 'ok'}")
    return not problems


def run_corpus():
    results = list(corpus_results())
    wrong = [name for name, right in results if not right]
    print(*(f"wrong: {name}" for name in wrong), f"{len(results)} cases, {len(wrong)} wrong", sep="\n")
    return bool(results) and not wrong


if __name__ == "__main__":
    passed = all([check_receipt(path) for path in sys.argv[1:]]) if sys.argv[1:] else run_corpus()
    sys.exit(0 if passed else 1)
