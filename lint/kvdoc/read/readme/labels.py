"""Finds the headings and labels that Markdown itself does not mark: HTML, bold text and table cells."""

import re
from collections.abc import Iterator

from kvdoc.base import patterns
from kvdoc.facts.readme import SECTION, Block, Markup, cells
from kvdoc.read.readme.names import Names

COMMENT = patterns.lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
TAG = patterns.lazy(
    r"(?i)</?(?:a|br|hr|p|div|span|details|summary|b|i|em|strong|[duo]l|li|d[td]|img|table|t[rdh]|thead|tbody)\b[^<>]*>"
    r"|&nbsp;"
)
_HTML_OPENERS = patterns.lazy(r"\s*((?:<(?:tr|t[dh]|li|p|dt)\b[^<>]{0,200}>\s*)*)")
_VERB = patterns.lazy(r"(?:is|are|and|or|says|means|describes|should|must|fields?)\b|,")
_INLINE_LABEL = patterns.lazy(
    r"(?:[^\w*_<|`\[#]{0,6}(?:\*\*|__|<(?:b|strong)>|\*|_)(?P<bold>[^*_\n]{1,80}?)(?:\*\*|__|</(?:b|strong)>|\*|_)"
    r"(?P<mark>\s*[:：—–.。]|(?<!:\*\*)\s+-+(?=\s))?"
    r"|(?P<plain>[^:：—–|`\[\n]{4,40}?(?=[:：—–]| - |</(?:t[dh]|dt)>)|#[^\n]{4,40}$)(?:[:：—–]| - )?)\s*"
)
_LINK_DEFINITION = patterns.lazy(r"(?:\[[^\]\n]+\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?(?:\n|\Z))+")
_HTML_HEADING = patterns.lazy(
    r"<h([1-6])\b[^<>]*>(.{0,400}?)</h\1>|<summary\b[^<>]*>(.{0,400}?)</summary>", re.I | re.S
)
_DELIMITER_ROW = patterns.lazy(r"[ |:]*+-[ |:-]*")


def with_labels(blocks: list[Block], lines: list[str], names: Names) -> list[Block]:
    """Splits blocks at their labels, and says which name each heading and label bears."""
    result = []
    for block in blocks:
        if block.kind == "heading":
            block.names, block.spelling = names.recognise(block.text)
            result.append(block)
        elif block.kind == "html":
            result.extend(_split_html(block, lines, names))
        elif block.kind in ("paragraph", "item"):
            result.extend(_split_text(block, lines, names))
        else:
            result.append(block)
    return result


def without_markup(text: str) -> str:
    return TAG.sub("", COMMENT.sub("", text))


def _piece(whole: Block, line: int, text: str) -> Block:
    """Part of a block, which is void when a reader sees nothing of it."""
    hidden = text[:1] in "<&[" and (not without_markup(text).strip() or _LINK_DEFINITION.fullmatch(text) is not None)
    return Block("void" if hidden else whole.kind, line, line + text.count("\n"), text)


def _label(text: str, line: int, lines: list[str], markup: Markup, names: Names) -> Block:
    found, spelling = names.recognise(text)
    return Block("label", line, line, text, lines[line - 1], 0, markup, found, spelling)


def _split_text(block: Block, lines: list[str], names: Names) -> list[Block]:
    rows = block.text.split("\n")
    if "|" in block.text:
        # A table may start in the middle of a paragraph.
        rules = (at for at, row in enumerate(rows) if at and "|" in row and _DELIMITER_ROW.fullmatch(row))
        if (head := next(rules, 0) - 1) >= 0:
            lead = _split_text(_piece(block, block.line, "\n".join(rows[:head])), lines, names) if head else []
            table = _piece(block, block.line + head, "\n".join(rows[head:]))
            return [*lead, *_split_table(table, rows[head:], lines, names)]
    shown = _without_comments(block.text).split("\n") if "<!--" in block.text else rows
    pieces: list[Block] = []
    start = 0
    for at, row in enumerate(shown):
        line = block.line + at
        if not (found := _inline_label(row, line, lines, names)):
            continue
        pieces += _between_labels(block, block.line + start, rows[start:at])
        pieces.append(found[0])
        rows[at], start = rows[at][found[1] :], at
    if not pieces:
        return [_piece(block, block.line, block.text) if block.text[:1] in "<&[" else block]
    return pieces + _between_labels(block, block.line + start, rows[start:])


def _between_labels(block: Block, line: int, rows: list[str]) -> list[Block]:
    """The first row is what its label left of it, which may be nothing."""
    if not (text := "\n".join(rows).strip()):
        return []
    return [_piece(block, line if rows[0] else line + 1, text)]


def _inline_label(row: str, line: int, lines: list[str], names: Names) -> tuple[Block, int] | None:
    """The label that opens a row, and where the row's own text starts."""
    openers = _HTML_OPENERS.match(row)
    match = _INLINE_LABEL.match(row, openers.end() if openers else 0)
    if not match or "](" in (text := match["bold"] or match["plain"]):
        return None
    markup: Markup = "bold" if match["bold"] else "plain"
    if openers and openers[1]:
        markup = "cell"
    # `##Model Experience`, with no space, is no heading to Markdown.
    label = _label(text.strip("# ").rstrip(":：.。"), line, lines, markup, names)
    if not label.names:
        return None
    rest = row[match.end() :]
    # "**Token effect** is one of three fields" is a sentence about the field.
    in_sentence = match["bold"] and not match["mark"] and text.strip() == label.text and _VERB.match(rest)
    if in_sentence or (SECTION in label.names and rest and markup == "plain"):
        return None
    return label, match.end()


def _split_table(block: Block, rows: list[str], lines: list[str], names: Names) -> Iterator[Block]:
    header = [_label(cell, block.line, lines, "cell", names) for cell in cells(rows[0])]
    columns = {at: label for at, label in enumerate(header) if label.names_field}
    if len(columns) > 1:
        # One column for each field, so each row is an entry.
        for line, row in enumerate(rows[2:], block.line + 2):
            values = cells(row)
            for at, label in columns.items():
                yield _label(label.text, line, lines, "cell", names)
                yield Block("paragraph", line, line, values[at] if at < len(values) else "")
        return
    table = [(line, cells(row)) for line, row in enumerate(rows, block.line) if line != block.line + 1]
    labels = {line: _label(row[0], line, lines, "row", names) for line, row in table}
    fields = {line for line, label in labels.items() if label.names_field}
    if not fields:
        yield block
        return
    plain = len(header) == 2 and block.kind == "paragraph" and all(line in fields for line, _ in table[1:])
    for line, values in table:
        if line in fields:
            # Only a table that holds nothing but fields can be rewritten row by row.
            labels[line].markup = "row" if plain else "cell"
            yield labels[line]
            yield _piece(block, line, " | ".join(values[1:]))
        elif line == block.line:
            yield Block("void", line, line + 1, rows[0])
        else:
            yield _piece(block, line, rows[line - block.line])


def _split_html(block: Block, lines: list[str], names: Names) -> Iterator[Block]:
    """HTML runs on to the next blank line, so it may hold headings of both kinds, and their text."""
    if re.match(r"(?i)\s*<(pre|script|style|textarea)\b", block.text):
        yield Block("code", block.line, block.last, block.text)
        return
    shown = _without_comments(block.text)
    at, line = 0, block.line
    for outer in re.finditer(rf"{_HTML_HEADING.pattern}|^(#{{1,6}}) +([^\n]+)", shown, re.I | re.S | re.M):
        # A <summary> may hold a real heading.
        match = (outer[3] is not None and _HTML_HEADING.search(shown, *outer.span(3))) or outer
        first = line + shown.count("\n", at, match.start())
        last = first + match[0].count("\n")
        if match[3] is not None:
            found = _label(TAG.sub("", match[3]).strip(), first, lines, "summary", names)
            if not found.names:
                continue
        else:
            level, text = (int(match[1]), match[2]) if match[1] else (len(match[4]), match[5])
            found = Block("heading", first, last, text.strip(), lines[first - 1], level, "html")
            found.names, found.spelling = names.recognise(found.text)
        yield from _html_text(block, line, block.text[at : match.start()], lines, names)
        yield found
        at, line = match.end(), last
    yield from _html_text(block, line, block.text[at:], lines, names)


def _html_text(block: Block, line: int, text: str, lines: list[str], names: Names) -> list[Block]:
    if not text.strip():
        return []
    line += text.count("\n", 0, len(text) - len(text.lstrip()))
    return _split_text(_piece(block, line, text.strip()), lines, names)


def _without_comments(text: str) -> str:
    """Blanks comments out, and keeps every other character in its place."""
    return COMMENT.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
