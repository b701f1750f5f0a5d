"""The text of C#'s strings: plain, verbatim and raw, each with or without holes."""

from ast_grep_py import SgNode

from kvdoc.read.source.escapes import unescaped


def text_of(literal: SgNode) -> str:
    typed = literal.text().removesuffix("u8")
    if literal.kind() == "verbatim_string_literal":
        return typed[2:-1].replace('""', '"')
    if literal.kind() == "raw_string_literal":
        return _without_margin([typed.strip('"')])[0]
    return unescaped(typed[1:-1])


def runs_between(holes: list[SgNode], string: SgNode) -> list[str]:
    """The text before each hole of an interpolated string, and after the last."""
    typed = string.text()
    opening = typed[: len(typed) - len(typed.lstrip("$@"))]
    quotes = len(typed) - len(opening) - len(typed[len(opening) :].lstrip('"'))
    quotes = quotes if quotes >= 3 and "@" not in opening else 1
    runs, start, origin = [], len(opening) + quotes, string.range().start.index
    for hole in holes:
        runs.append(typed[start : hole.range().start.index - origin])
        start = hole.range().end.index - origin
    runs.append(typed[start:-quotes])
    if quotes > 1:
        return _without_margin(runs)
    runs = [run.replace('""', '"') if "@" in opening else unescaped(run) for run in runs]
    return [run.replace("{{", "{").replace("}}", "}") for run in runs]


def _without_margin(runs: list[str]) -> list[str]:
    """A raw string of several lines loses its first and last, and the indentation of its closing quotes."""
    whole = "\0".join(runs)
    first, _, rest = whole.partition("\n")
    body, has_end, margin = rest.rpartition("\n")
    if first.strip() or not has_end or margin.strip():
        return runs
    return "\n".join([line.removeprefix(margin) for line in body.split("\n")]).split("\0")
