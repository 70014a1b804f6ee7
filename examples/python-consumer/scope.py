"""Scope patterns, by the steps in docs/reference/formats.md."""
import re


def tokens_of(text):
    """Single characters, each with its backslash if it has one."""
    return re.findall(r"\\.|.", text, re.DOTALL)


def expand(tokens):
    """Every spelling that the braces allow."""
    if "{" not in tokens:
        return [tokens]
    start, depth, choices = tokens.index("{"), 0, [[]]
    for end, token in enumerate(tokens[start + 1 :], start + 1):
        if token == "}" and depth == 0:
            break
        depth += (token == "{") - (token == "}")
        if token == "," and depth == 0:
            choices.append([])
        else:
            choices[-1].append(token)
    middles = [each if len(choices) > 1 else ["\\{", *each, "\\}"] for choice in choices for each in expand(choice)]
    return [tokens[:start] + middle + tail for middle in middles for tail in expand(tokens[end + 1 :])]


def expression_of(spelling):
    """A regular expression for a path in which every name ends with a slash."""
    parts = [tokens_of(part) for part in spelling.split("/") if part not in ("", ".")]
    is_wild = lambda part: "*" in part or "?" in part
    is_deep = lambda part: len(part) > 1 and set(part) == {"*"}
    if spelling.endswith("/") or not any(map(is_wild, parts)):
        parts.append(["*", "*"])
    wildcards = {"*": "[^/]*", "?": "[^/]"}
    name = lambda part: "".join(wildcards.get(token) or re.escape(token[-1]) for token in part) + "/"
    expression = "".join("(?:[^/]+/)*" if is_deep(part) else name(part) for part in parts)
    named = [part for part in parts if not is_deep(part)]
    return expression + "[^/]+/" if is_deep(parts[-1]) and named and is_wild(named[-1]) else expression


def matches(pattern, path):
    tokens = tokens_of(pattern.lstrip())
    while tokens and tokens[-1].isspace():
        tokens.pop()
    names = "" if path == "." else path + "/"
    return any(re.fullmatch(expression_of("".join(each)), names) for each in expand(tokens) if each)


def judge(scope, path):
    if any(matches(pattern, path) for pattern in scope["deny"]):
        return "denied"
    is_declared = scope["declare"] is None or any(matches(pattern, path) for pattern in scope["declare"])
    return "allowed" if is_declared else "undeclared"
