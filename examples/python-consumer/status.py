"""The status that a receipt's own content gives, by the rules in docs/reference/formats.md."""
from scope import judge


def has_error(receipt):
    return any(finding["severity"] == "error" for finding in receipt["findings"])


def promises_nothing(receipt):
    return receipt["scope"]["declare"] is None and not receipt["scope"]["deny"]


def run(receipt):
    paths = [change[key] for change in receipt["changes"] for key in ("path", "from") if key in change]
    if (
        has_error(receipt)
        or any(judge(receipt["scope"], path) != "allowed" for path in paths)
        or any(write["outcome"] == "breach" for write in (receipt.get("outside") or {}).get("writes", []))
        or (receipt["command"] is not None and receipt["exit_code"] is None and receipt["signal"] is None)
    ):
        return "fail"
    if promises_nothing(receipt):
        return "unverified"
    return "fail" if None in (receipt["tree"]["before"], receipt["tree"]["after"]) else "pass"


def tests_back_change(receipt):
    head = next((each for each in receipt["runs"] if "head" in each["roles"]), None)
    if head is None or head["problem"] is not None:
        return False
    tests, counts = receipt["tests"], head["counts"]
    failing = tests["broken"] + tests["still_failing"]
    return bool(
        (counts is None or counts["passed"] > 0)
        and set(failing + tests["vanished"] + tests["newly_skipped"]) <= set(receipt["waived"])
        and len(failing) == (counts["failed"] if counts else 0)
        and (head["exit_code"] == 0 or failing)
        and (not receipt["settings"]["require_fix"] or tests["fixed"])
    )


def check(receipt):
    scope, has_command = receipt["scope"], receipt["command"] is not None
    is_out = lambda path: judge(scope, path) != "allowed" or (scope["declare"] is not None and path.startswith("../"))
    if has_error(receipt) or any(is_out(change["path"]) for change in receipt["changes"]):
        return "fail"
    if has_command and not tests_back_change(receipt):
        return "fail"
    is_empty = any(finding["code"] == "nothing_changed" for finding in receipt["findings"])
    return "unverified" if is_empty or (not has_command and promises_nothing(receipt)) else "pass"


def proposal(receipt):
    return "pass" if not has_error(receipt) and tests_back_change(receipt) else "fail"


def qualification(receipt):
    def is_always(phase, outcome):
        seen = {(each["outcome"], each["result_sha256"]) for each in receipt[phase]["attempts"]}
        return [found for found, _ in seen] == [outcome]

    qualified = (
        not has_error(receipt)
        and receipt["cleanup"]["status"] == "complete"
        and is_always("baseline", "intended_failure")
        and is_always("known_good", "pass")
        and all(each["outcome"] != "survived" or each["kind"] == "reverted_hunk" for each in receipt["controls"])
    )
    return "pass" if qualified else "fail"


def attempt(receipt):
    if receipt["outcome"] == "no_verdict":
        return "unverified"
    is_shown = {result["status"] for result in receipt["results"]} == {"pass"}
    return "pass" if receipt["outcome"] == "pass" and receipt["patch"]["bytes"] > 0 and is_shown else "fail"


def observation(receipt):
    is_confirmed = {each["observation"] for each in receipt["observations"]} == {"CONFIRMED"}
    return "pass" if is_confirmed and not has_error(receipt) else "fail"


RULES = {f"{rule.__name__}.v1": rule for rule in (run, check, proposal, qualification, attempt, observation)}
