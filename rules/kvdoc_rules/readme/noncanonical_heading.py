import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding
from kvdoc.facts.readme import Block, Entry, Field, Readme, is_in_other_chapter, slug
from kvdoc_rules.readme.scaffold import padded

_MARKUP_NAMES = {
    "setext": "an underlined heading",
    "html": "in an HTML block",
    "summary": "a <summary>",
    "bold": "a bold label",
    "plain": "a plain label",
    "row": "a table row",
    "cell": "a table cell",
}


def _rewritten(package: Package, block: Block, level: int) -> Iterator[Edit]:
    lines = package.lines
    entry = package.readme.entry_at(block.line)
    field = next((field for field in entry.fields if field.label == block), None) if entry else None
    start, stop = block.line, block.last + 1
    new = [*_anchors(block, lines), _wanted(block, level, package.settings.strict)]
    # A label's text starts on its own line, and may run on below it.
    text = field.body[0] if field and field.body and field.body[0].line == block.line else None
    if text:
        first_line = text.text.partition("\n")[0]
        new += ["", _as_paragraph(first_line.replace("\\|", "|") if block.markup == "row" else first_line)]
    if block.markup == "row" and start > 2 and re.fullmatch(r"[ |:-]+", lines[start - 2]):
        # The header's words have no place among headings, but they are the author's.
        header = lines[start - 3].strip(" |").replace("--", "- -")
        start, new = start - 2, [f"<!-- {header} -->", "", *new] if header else new
    if block.markup != "atx":
        new = list(padded(new, lines, start, len(lines) + 1 if text and text.last > text.line else stop))
    yield Edit(start, stop, tuple(new))
    if field:
        yield from _refit_body(field, lines)


def _as_paragraph(text: str) -> str:
    """At the start of a line, "# of tools" would be a heading."""
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)
    return "\\" + text if re.match(r"#+ |>|[-+*] |```|~~~|[-=*_ ]+$|<(?!!--|a )", text) else text


def _refit_body(field: Field, lines: list[str]) -> Iterator[Edit]:
    """Keeps the field's text inside it: out of its list item, and with its own headings deeper than its label."""
    marker = re.match(r" *([-*+]|\d+[.)]) +", field.label.raw)
    for line in range(field.label.line + 1, field.last + 1):
        if marker and lines[line - 1].startswith(" " * marker.end()):
            yield Edit(line, line + 1, (lines[line - 1][marker.end() :],))
    for block in field.body:
        if block.markup in ("atx", "setext") and block.level <= 4:
            yield Edit(block.line, block.last + 1, ("##### " + " ".join(block.text.split()),))


@rule("noncanonical-heading", fixes=True)
def noncanonical_heading(package: Package) -> Iterator[Finding]:
    """A heading counts, but its text, level or markup is not the convention's.

    One spelling lets people search a repository for "KV Cache effect" and link to it. Translations and configured
    aliases are fine as they are; under `strict`, only aliases are. `--fix` rewrites a heading when no word of the
    author's would be lost and no other section would be drawn into this one.

    Bad, `README.md`:

        ## Model Experience

        **KV-cache impact:** Append-only.

    Good, `README.md`:

        ## Model Experience

        #### KV Cache effect

        Append-only.
    """
    readme, strict = package.readme, package.settings.strict
    for block, level in _headings(readme, readme.entries):
        wanted = _wanted(block, level, strict)
        typed = block.raw if strict else "#" * block.level + " " + " ".join(block.text.split())
        if block.markup == "atx" and (typed == wanted or (not block.names and block.raw.startswith("### "))):
            continue
        shown = " ".join(block.text.split())
        if len(block.names) > 1:
            message, advice = f'"{shown}" merges two fields', "Give each field its own `####` heading."
        else:
            what = _MARKUP_NAMES.get(block.markup) or (f"at level {block.level}" if block.level != level else "")
            message = f'"{shown}" is {what}' if what else f"`{block.raw}` is not the exact heading"
            advice = f"Write `{wanted}`."
        subject = "/".join(block.names) or shown
        yield Finding(
            span=package.at(block.line),
            message=message,
            help=advice,
            subject=subject,
            fix=package.fix(_rewritten(package, block, level)) if _can_rewrite(readme, block) else None,
        )


def _headings(readme: Readme, entries: list[Entry]) -> Iterator[tuple[Block, int]]:
    """Each heading, with the level that it should have."""
    if readme.section:
        yield readme.section, 2
    lines = set()
    for entry in entries:
        # With no section, what stands above the fields may be any heading of the README.
        if entry.heading and readme.section:
            yield entry.heading, 3
        for field in entry.fields:
            if field.label.line not in lines:
                lines.add(field.label.line)
                yield field.label, 4


def _wanted(block: Block, level: int, strict: bool) -> str:
    keeps_text = not block.names or block.spelling == "alias" or (block.spelling == "translation" and not strict)
    return "#" * level + " " + (" ".join(block.text.split()) if keeps_text else block.names[0])


def _anchors(block: Block, lines: list[str]) -> list[str]:
    """The heading's own link targets, to stand on a line above it."""
    typed = block.raw if block.names or block.markup == "html" else ""
    names = ["".join(found) for found in re.findall(r"""\{:? ?#([\w-]+)|\b(?:id|name)=["']([^"'<>]+)""", typed)]
    old = slug(block.text)
    if block.kind == "heading" and block.names and old != slug(block.names[0]) and f"](#{old})" in "".join(lines[:200]):
        names.append(old)
    return ["".join(f'<a id="{name}"></a>' for name in names), ""] if names else []


def _can_rewrite(readme: Readme, block: Block) -> bool:
    if block.spelling == "extended" or block.markup in ("summary", "cell") or "](" in block.text or "<!--" in block.raw:
        return False
    if block.markup == "html" and not re.fullmatch(r"(?i)\s*(<h\d[^<>]*>((?!</?h\d).)*</h\d>|#+ .*)\s*", block.raw):
        return False
    if block.kind == "label" and block.raw.lstrip().startswith("<") and not re.match(r"\s*<(b|strong)>", block.raw):
        return False
    # Lowering it would put it under its neighbour.
    if readme.section is None and is_in_other_chapter(block, readme.outline):
        return False
    if block is readme.section and block.kind == "label":
        return readme.statement is None or readme.statement.line > block.line
    # Raising a section would draw the headings that follow it inside.
    return not (readme.follower and readme.follower.level > 2 and block.kind == "heading" and block.markup == "atx")
