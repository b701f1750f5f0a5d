"""The tools that a section names, beside those that the source has."""

import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.base import patterns
from kvdoc.facts.readme import SEES
from kvdoc_rules.truth.mentions import hand_written, line_in

_NAME = r"\[?`[A-Za-z][\w.-]*`(?:\]\([^()\s]*\))?"
_LIST = patterns.lazy(rf"{_NAME}(?:(?:,? (?:and|or) |, ?| ?/ ?|、){_NAME})*")
_SAYS_TOOL_AFTER = patterns.lazy(
    r"(?:\]\([^()\s]*\))? ?(?:tools?\b(?![ -](?:call|result|output|message|block|choice|card|name))|schemas?\b|工具)"
    r"|[^.;`]{0,60}\bthat tool\b"
)
_SAYS_TOOL_BEFORE = patterns.lazy(r"(?i)\b(?:the tools?|tools?:|tools? (?:named|called)|tools are|tools —) ?$")
# A sentence that speaks of somebody else's tools, of a made-up one, or of one that is gone.
_HEDGE = patterns.lazy(
    r"(?i)\b(host|provider|built-in|native|external|third-party|remote|upstream|server-side|caller|client|user)"
    r"('s|s'|-\w+)? (own )?$"
    r"|\b(e\.g\.|such as|for example|like|no longer|former|removed|no|not|without|if|when)\b[^.;]{0,60}$"
)


def called_tools(package: Package) -> Iterator[tuple[str, int]]:
    """Each name that the section calls a tool, or lists among the package's tools, with its line."""
    own = package.tool_names
    for block in hand_written(package.readme, SEES):
        text = block.text.replace("\n", " ")
        for listed in _LIST.finditer(text):
            before, names = text[max(listed.start() - 80, 0) : listed.start()], re.findall(r"`([^`]+)`", listed[0])
            says_tool = _SAYS_TOOL_AFTER.match(text, listed.end()) or _SAYS_TOOL_BEFORE.search(before)
            is_among_own = 2 * len(own.intersection(names)) > len(names)
            if (says_tool and not _HEDGE.search(before)) or is_among_own:
                yield from ((name, line_in(block, text.index(f"`{name}`", listed.start()))) for name in names)


def unknown_tools(package: Package) -> dict[str, int]:
    """The names called tools that no source can be giving to one."""
    parameters = {parameter.name for item in package.items for parameter in item.parameters}
    return {
        name: line
        for name, line in reversed(list(called_tools(package)))
        if name not in package.tool_names
        and name not in parameters
        and not package.may_name_tool(name)
        and name not in package.project.tools
    }


def unnamed_tools(package: Package) -> list[str]:
    """The package's tools that the section does not name."""
    prose = package.readme.prose
    spans = re.findall(r"`([^`\n]+)`", prose)
    named = {word for span in spans for word in re.findall(r"[\w.-]+", span)} | set(
        re.findall(r"\w+_\w+|[a-z]+[A-Z]\w+", prose)
    )
    starts = tuple(span.rstrip("*") for span in spans if re.fullmatch(r"[\w.-]+\*", span))
    # A server may put a prefix before each name.
    named |= {word.partition("_")[2] for word in named} | {word.rpartition("__")[2] for word in named}
    return sorted(name for name in package.tool_names if name not in named and not name.startswith(starts))
