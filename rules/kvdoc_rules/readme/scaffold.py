"""The text that --fix writes for a person to fill in. It asks questions and claims nothing."""

from kvdoc.api.package import Package
from kvdoc.facts.readme import CACHE, FIELDS, SECTION, SEES, TOKENS

LIMITATIONS = "## Known Limitations and Deferred Work"
_QUESTIONS = {
    SEES: "describe what this package puts in a request",
    TOKENS: "say how many tokens that costs, and when",
    CACHE: "say whether it is prefix-stable, append-only, replacing or independent, and what invalidates it",
}


def field_lines(package: Package, name: str) -> list[str]:
    question = _QUESTIONS[name]
    if name == SEES:
        # One line of evidence for each file is enough to start from.
        firsts = {e.span.path: e for e in reversed(package.evidence) if e.kind != "config"}.values()
        places = [f"`{_inert(package.layout.inner(str(e.span)))}` ({_inert(e.signal)})" for e in reversed(firsts)]
        question += f". See {', '.join(places[:5])}" if places else ""
    return [f"#### {name}", "", f"TODO: {question}."]


def section_lines(package: Package) -> list[str]:
    fields = (line for name in FIELDS for line in ("", *field_lines(package, name)))
    return [f"## {SECTION}", "", "### Request content", *fields]


def padded(new: list[str], lines: list[str], start: int, stop: int) -> tuple[str, ...]:
    """New lines for an edit from `start` to `stop`, with a blank line on each side that lacks one."""
    above = [""] if start > 1 and lines[start - 2].strip() else []
    below = [""] if stop <= len(lines) and lines[stop - 1].strip() else []
    return (*above, *new, *below)


def _inert(name: str) -> str:
    return "".join(character if character.isprintable() and character not in "`<" else "?" for character in name)
