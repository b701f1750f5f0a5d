"""A README's section as HTML. Its own HTML stays text, and its links and images are not live."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt

from kvdoc.facts.readme import Readme

MAX_RENDERED_LENGTH = 200_000
# Lines that show a reader nothing: comments, anchors, and the folds of a generated table.
_HIDDEN_LINE = re.compile(r"\s*(<!--.*-->|<a \w+=.[\w-]*.></a>|</?details>|<summary>\d+ \w+</summary>)\s*")


def section_html(text: str, readme: Readme) -> str:
    if not readme.begun:
        return ""
    first = readme.section.last + 1 if readme.section else readme.line
    fences = [block for entry in readme.parts for block in entry.blocks if block.kind in ("fence", "code")]
    literal = {line for block in fences for line in range(block.line, block.last + 1)}
    lines = enumerate(text.split("\n")[first - 1 : readme.last], first)
    section = "\n".join(
        "" if number not in literal and _HIDDEN_LINE.fullmatch(line) else line for number, line in lines
    )
    return f"<pre>{escape(section)}</pre>" if len(section) > MAX_RENDERED_LENGTH else str(_parser().render(section))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
    for rule, tag in (("link_open", "<u>"), ("link_close", "</u>")):
        parser.add_render_rule(rule, lambda *_, tag=tag: tag)
    return parser
