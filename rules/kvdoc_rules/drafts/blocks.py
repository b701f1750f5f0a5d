"""The generated blocks: a table and a total for each kind of item. This is a stored format."""

import html
import re

from kvdoc.base import patterns
from kvdoc.base.prose import at_most, count
from kvdoc.facts.items import HOLE, TEXT_KINDS, Item, ItemKind, hole_names, shown, unnamed

TABLES = {f"{kind}s": kind for kind in TEXT_KINDS}
TOTALS = {f"{kind}-tokens": kind for kind in TEXT_KINDS}
SAYS_WIDTH = 100
MAX_PARAMETERS = 6
# A longer table is folded.
MAX_OPEN_ROWS = 25
NOTHING = "None."
# A table's rows cannot be wrapped, and markdownlint's defaults would refuse them.
_LINT_OFF = "<!-- markdownlint-capture --><!-- markdownlint-disable MD013 MD033 -->"
_LINT_ON = "<!-- markdownlint-restore -->"
_FRAME = patterns.lazy(r"\s*(<!-- markdownlint.*|</?details>|<summary>.*</summary>|[ |:-]*|None\.)\s*")


def markers(name: str, content: list[str]) -> list[str]:
    return [f"<!-- kvdoc:begin {name} -->", *content, "<!-- kvdoc:end -->"]


def table(kind: ItemKind, items: list[Item]) -> list[str]:
    if not items:
        return ["", NOTHING, ""]
    header = [kind.capitalize(), "Says", *(["Parameters"] if kind == "tool" else []), "Tokens", "Digest"]
    rule = ["--:" if title == "Tokens" else "---" for title in header]
    rows = [_line(header), _line(rule), *map(row, items)]
    if len(items) > MAX_OPEN_ROWS:
        rows = ["<details>", f"<summary>{count(len(items), kind)}</summary>", "", *rows, "", "</details>"]
    return [_LINT_OFF, "", *rows, "", _LINT_ON]


def total(kind: ItemKind, items: list[Item]) -> list[str]:
    return ["", total_sentence(kind, items), ""]


def total_sentence(kind: ItemKind, items: list[Item]) -> str:
    if not items:
        return NOTHING
    tokens = count(sum(item.tokens for item in items), "token")
    varies = ", and more for the parts that vary" if any(HOLE in item.text for item in items) else ""
    return f"≈{tokens} for {count(len(items), kind)}{varies}."


def row(item: Item) -> str:
    cells = [code(shown(item.name)), _says(item.text)]
    if item.kind == "tool":
        names = [code(parameter.name) for parameter in item.parameters]
        cells.append(", ".join(at_most(MAX_PARAMETERS, names)))
    return _line([*cells, f"≈{item.tokens:,}", f"`{item.digest}`"])


def rows_in(content: list[str]) -> list[str]:
    """The rows of a table, after its header."""
    return [line for line in content if line.lstrip().startswith("|") and not _FRAME.fullmatch(line)][1:]


def is_all_generated(content: list[str]) -> bool:
    """Whether no line of it can be a person's own."""
    sentences = " ".join(line for line in content if not _FRAME.fullmatch(line) and not line.lstrip().startswith("|"))
    return (
        re.fullmatch(
            r"(\W*[\d,]+ tokens? for [\d,]+ \w+(, and more for the parts that vary)?\.)?", " ".join(sentences.split())
        )
        is not None
    )


def essence(text: str) -> str:
    """What no formatter changes: the letters and digits. The names of holes are not the model's to see."""
    return re.sub(r"`<[^`]*>`|[\W_]+?", "", html.unescape(text))


def printable(text: str) -> str:
    """A space stands for each other character, so that the words on either side stay apart."""
    return "".join(character if character.isprintable() else " " for character in text)


def code(text: str) -> str:
    return "`" + (printable(text).replace("`", "'").replace("|", "¦").strip() or "?") + "`"


def _says(marked: str) -> str:
    """Its start. How much that is does not depend on what its holes are called."""
    text = " ".join(shown(unnamed(marked)).split())
    sentence = re.match(r".{30,}?[.!?。](?= )", text[:SAYS_WIDTH])
    if sentence or len(text) > SAYS_WIDTH:
        text = (sentence[0] + " " if sentence else text[:SAYS_WIDTH].rpartition(" ")[0] or text[:SAYS_WIDTH]) + "…"
    holes = iter(hole_names(marked))
    first, *pieces = (_plain(piece) for piece in text.split(HOLE))
    return first + "".join(code(f"<{next(holes)}>") + piece for piece in pieces).replace(">``<", ">` `<")


def _plain(text: str) -> str:
    """Text that no reader of Markdown takes for markup, a link or an emoji."""
    text = printable(text).replace("|", "¦")
    return re.sub(r"[\\`*_\[\]<>&~$@]|!(?=--)|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", text)


def _line(cells: list[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
