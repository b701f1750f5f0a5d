"""Format strings and template languages. A slot becomes what fills it, or a hole with its name."""

import re
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kvdoc.link import texts
from kvdoc.link.values import Alternatives, Arguments, Hole, Items, Literal, Parts, Record, Text

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

# Gives the text for a slot, by its name or its position.
Fill = Callable[[str], Text | None]

_BRACES = re.compile(r"\{\{|\}\}|\{([\w.\[\]]*)(?:[!:,][^{}\n]{0,20})?\}")
_PERCENT = re.compile(r"%%|%n|%(?:\((\w+)\)|\[(\d+)\]|(\d+)\$)?[-+#0-9.]*[a-zA-Z]")
_DOLLAR = re.compile(r"\$\$|\$\{(\w+)\}|\$([A-Za-z_]\w*)")
_TAG = re.compile(r"(?s)\{\{\{?[-~]?\s*(.{0,400}?)\s*[-~]?\}?\}\}|\{%[-+]?\s*(.{0,400}?)\s*-?%\}|\{#.{0,2000}?#\}")
_OPENS = re.compile(r"(?:if|for|range|with|block|define|macro)\b|[#^]")
_BRANCHES = re.compile(r"(?:else|elif|elsif)\b")
_CLOSES = re.compile(r"end(?:if|for|with|block|macro)?$|endblock |/\w")
_INCLUDES = re.compile(r"""(?:include|extends|>)\s*["']?([\w./-]+)""")


def no_values(_slot: str) -> None:
    return None


def filler(evaluator: "Evaluator", arguments: Arguments, *, spreads: bool) -> Fill:
    """With `spreads`, a lone list or record among the arguments holds the values."""
    positional, keywords = arguments.positional, arguments.keywords
    holders = [evaluator.force(argument) for argument in positional] if spreads else []
    for holder in holders:
        if isinstance(holder, Items) and len(holders) == 1:
            positional = holder.entries
        elif isinstance(holder, Record):
            keywords = holder.fields | keywords

    def fill(slot: str) -> Text | None:
        if slot.isdigit():
            return evaluator.text_of(positional[int(slot)]) if int(slot) < len(positional) else None
        return evaluator.text_of(keywords[slot]) if slot in keywords else None

    return fill


def format_braces(text: Text, fill: Fill) -> Text:
    positions = count()

    def slot(match: re.Match[str]) -> Text:
        if match[1] is None:
            return texts.literal(match[0][0])
        return _filled(match[1] or str(next(positions)), fill)

    return texts.substituted(text, _BRACES, slot)


def format_percent(text: Text, fill: Fill) -> Text:
    positions = count()

    def slot(match: re.Match[str]) -> Text:
        if match[0] in ("%%", "%n"):
            return texts.literal("%" if match[0] == "%%" else "\n")
        numbered = match[2] or match[3]
        return _filled(match[1] or str(int(numbered) - 1 if numbered else next(positions)), fill)

    return texts.substituted(text, _PERCENT, slot)


def render(text: Text, fill: Fill, include: Callable[[str], Text | None]) -> Text:
    """For a template whose language is told by its own look."""
    typed = "".join([piece.text for piece in texts.literals_of(text.parts)])
    if re.search(r"\{[{%#]", typed):
        return render_tags(text, fill, include)
    if re.search(r"\{\w+\}", typed) and "${" not in typed:
        return format_braces(text, fill)
    return texts.substituted(
        text, _DOLLAR, lambda m: _filled(m[1] or m[2], fill) if m[0] != "$$" else texts.literal("$")
    )


def render_tags(text: Text, fill: Fill, include: Callable[[str], Text | None]) -> Text:
    """Jinja, Go templates, Handlebars and Mustache."""
    return texts.rewritten(text, lambda part: _tags(part, fill, include) if isinstance(part, Literal) else (part,))


def _tags(source: Literal, fill: Fill, include: Callable[[str], Text | None]) -> Parts:
    # The branches of each block that is open. The last branch of the last is being written.
    blocks: list[list[list[Literal | Hole | Alternatives]]] = [[[]]]

    def close() -> None:
        branches = [tuple(branch) for branch in blocks.pop()]
        blocks[-1][-1].append(Alternatives((*branches, ()) if len(branches) == 1 else tuple(branches)))

    at = 0
    for match in [*_TAG.finditer(source.text), None]:
        if before := source.text[at : match.start() if match else None]:
            blocks[-1][-1].append(replace(source, text=before))
        if match is None:
            break
        at, tag = match.end(), match[1] or match[2] or ""
        if not tag or tag.startswith(("/*", "!")):
            continue
        if _OPENS.match(tag) and len(blocks) < 50:
            blocks.append([[]])
        elif _BRANCHES.match(tag) and len(blocks) > 1:
            blocks[-1].append([])
        elif _CLOSES.match(tag) and len(blocks) > 1:
            close()
        elif (named := _INCLUDES.match(tag)) and (included := include(named[1])):
            blocks[-1][-1] += included.parts
        elif match[1] and (name := re.search(r"[A-Za-z_][\w.]*(?=[^\w.]*(?:\||\(|$))", tag)):
            blocks[-1][-1] += _filled(name[0], fill).parts
        elif match[1]:
            blocks[-1][-1].append(replace(source, text=match[0]))
    while len(blocks) > 1:
        close()
    return tuple(blocks[0][0])


def _filled(slot: str, fill: Fill) -> Text:
    value = fill(slot)
    if value is not None and not (texts.is_hole(value.parts) and not slot.isdigit()):
        return value
    words = [] if slot.isdigit() else re.findall(r"\w+", slot)
    name = words[-1] if words else "value"
    return texts.hole(name, is_open=value is not None and texts.has_open_hole(value.parts))
