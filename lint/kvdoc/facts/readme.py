"""What rules may know about a README. Lines count from 1, and `last` is included."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from kvdoc.base.model import Ignore

SECTION = "Model Experience"
SEES = "What the model sees"
TOKENS = "Token effect"
CACHE = "KV Cache effect"
FIELDS = (SEES, TOKENS, CACHE)
CHAPTER_LEVEL = 2

# `label` stands in for a heading: bold text, a table cell, a <summary>. `void` shows a reader no text.
# `skimmed` is a run of plain paragraphs and lists outside the section, which is not looked into.
# `generated` is a whole generated block.
Kind = Literal[
    "heading", "label", "paragraph", "item", "quote", "fence", "code", "html", "void", "skimmed", "generated"
]
Markup = Literal["", "atx", "setext", "html", "summary", "bold", "plain", "row", "cell"]
# `variant` may be rewritten to the canonical text; `extended` holds further words of the author's.
Spelling = Literal["", "canonical", "translation", "alias", "variant", "extended"]
CacheClass = Literal["prefix-stable", "append-only", "replacing", "independent", "none", "unclassed"]


class Block(Struct, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    line: int
    last: int
    text: str
    # As typed: the first line of a heading, label or fence, and the whole of the section's statement.
    raw: str = ""
    level: int = 0
    markup: Markup = ""
    # The section or fields that a heading or label names.
    names: tuple[str, ...] = ()
    spelling: Spelling = ""
    # A fence's language, and its closing line (empty when it is never closed).
    info: str = ""
    closer: str = ""

    @property
    def names_field(self) -> bool:
        return bool(self.names) and self.names[0] in FIELDS

    @property
    def is_quote(self) -> bool:
        return self.kind == "fence" and self.info in ("markdown", "md", "text", "txt", "plaintext")


class Generated(Struct, array_like=True, gc=False):
    """What stands between `<!-- kvdoc:begin NAME -->` and `<!-- kvdoc:end -->`."""

    name: str
    line: int
    # The end marker's line, or 0 where either marker is missing.
    last: int
    content: list[str]


class Field(Struct, array_like=True, gc=False):
    name: str
    label: Block
    body: list[Block]
    filled: bool = False

    @property
    def text(self) -> str:
        """The prose, without quoted blocks and their titles."""
        return "\n\n".join(b.text for b in self.body if b.kind in ("paragraph", "item", "quote", "html"))

    @property
    def quotes(self) -> list[Block]:
        return [block for block in self.body if block.is_quote]

    @property
    def claim_line(self) -> int:
        """Where its text starts."""
        return next((block.line for block in self.body if block.kind != "void"), self.label.line)

    @property
    def last(self) -> int:
        return self.body[-1].last if self.body else self.label.last


class Entry(Struct, array_like=True, gc=False):
    heading: Block | None
    fields: list[Field]
    # What stands in the entry but in none of its fields.
    loose: list[Block]
    # A heading with no fields that is plainly no entry, such as "Notes".
    aside: bool = False

    @property
    def title(self) -> str:
        return self.heading.text if self.heading else ""

    @property
    def line(self) -> int:
        return (self.heading or self.fields[0].label).line

    @property
    def cache_class(self) -> CacheClass:
        claim = self.field(CACHE)
        return cache_class(claim.text if claim else "")

    @property
    def blocks(self) -> list[Block]:
        """In order, without its fields' labels."""
        inside = {block.line: block for field in self.fields for block in field.body}
        return sorted([*filter(None, [self.heading]), *self.loose, *inside.values()], key=lambda block: block.line)

    @property
    def is_generated(self) -> bool:
        return any(block.kind == "generated" for field in self.fields for block in field.body)

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)


class Readme(Struct, array_like=True, gc=False):
    # Why it could not be read; then nothing else is known.
    fault: str = ""
    fault_line: int = 1
    # The first line after any front matter.
    start: int = 1
    section: Block | None = None
    repeated_sections: list[Block] = []
    # The section's blocks before its first entry.
    intro: list[Block] = []
    # Entries and asides, in order.
    parts: list[Entry] = []
    # The heading that ends the section.
    follower: Block | None = None
    short_form: Literal["none", "indirect", ""] = ""
    # Every heading and quoted block of the file.
    outline: list[Block] = []
    # A fence or comment that is never closed, and whether it swallows the section's headings.
    unclosed: Block | None = None
    hides_section: bool = False
    ignores: list[Ignore] = []
    generated: list[Generated] = []

    @property
    def begun(self) -> bool:
        return self.section is not None or bool(self.parts)

    @property
    def line(self) -> int:
        """Where a section that is begun starts, with or without its heading."""
        return (self.section or self.parts[0]).line

    @property
    def last(self) -> int:
        """The last line that shows any text of a section that is begun."""
        blocks = [*self.intro, *(block for entry in self.parts for block in entry.blocks)]
        blocks += [field.label for field in self.fields()]
        return max(
            [self.section.last if self.section else 0, *(block.last for block in blocks if block.kind != "void")]
        )

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in self.parts if not entry.aside]

    @property
    def statement(self) -> Block | None:
        """The section's first words, which make the short form's claim."""
        return next((block for block in self.intro if block.kind != "void"), None)

    @property
    def owed(self) -> tuple[str, ...]:
        return (CACHE,) if self.short_form else FIELDS

    def entry_at(self, line: int) -> Entry | None:
        at = bisect_right(self.parts, line, key=lambda entry: entry.line)
        return self.parts[at - 1] if at else None

    def fields(self, name: str | None = None) -> list[Field]:
        return [field for entry in self.parts for field in entry.fields if name in (None, field.name)]

    def quotes(self) -> Iterator[tuple[Entry, Block]]:
        for entry in self.parts:
            # A merged label gives two fields one body.
            blocks = {block.line: block for field in entry.fields for block in field.quotes}
            yield from ((entry, block) for block in blocks.values())

    @property
    def prose(self) -> str:
        """All that a person wrote in the section."""
        blocks = [*self.intro, *(block for entry in self.parts for block in entry.blocks)]
        return "\n\n".join(block.text for block in blocks if block.kind not in ("void", "generated"))

    @property
    def complete(self) -> bool:
        entries = self.entries
        return bool(entries) and all(
            any(field.name == name and field.filled for field in entry.fields)
            for entry in entries
            for name in self.owed
        )

    @property
    def has_cache_field(self) -> bool:
        return any(field.filled for field in self.fields(CACHE))


def cells(row: str) -> list[str]:
    """Those of a table's row."""
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def slug(title: str) -> str:
    """The fragment that links to a heading."""
    return "-".join(re.sub(r"[^\w -]", "", title.lower()).split())


def cache_class(text: str) -> CacheClass:
    """What a KV Cache effect field opens with. Later words are not read: most of them are negated."""
    openings: dict[CacheClass, str] = {
        "prefix-stable": r"prefix[- ]stable|stable prefix|前缀(保持)?稳定",
        "append-only": r"append[- ]only|appends\b|仅追加|只追加",
        "replacing": r"replac(ing|es|ement)\b|替换",
        "independent": r"independent\b|独立",
        "none": r"none\b|no (direct|effect|impact)|无(?![论法])|不会直接",
    }
    return next((name for name, words in openings.items() if re.match(rf"(?i)\W*({words})", text)), "unclassed")


def is_in_other_chapter(label: Block, blocks: list[Block]) -> bool:
    """Whether a field's heading is one of a chapter's subheadings, among others that are no fields."""
    if label.level != CHAPTER_LEVEL + 1:
        return False
    headings = [block for block in blocks if 0 < block.level <= label.level]
    at = headings.index(label)
    siblings = [*takewhile(_is_subheading, reversed(headings[:at])), *takewhile(_is_subheading, headings[at:])]
    return not all(sibling.names_field for sibling in siblings)


def _is_subheading(block: Block) -> bool:
    return block.level > CHAPTER_LEVEL
