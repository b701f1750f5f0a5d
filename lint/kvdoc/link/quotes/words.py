"""Text as a list of words, in which every placeholder is one hole."""

import re
from itertools import pairwise
from typing import NamedTuple

from kvdoc.facts.items import HOLE

# A hole, or a placeholder as READMEs and template languages write them. An HTML comment is text.
PLACEHOLDER = (
    r"\x00[^\x00\x01]*\x01|<(?!!--)[^<>\n]{1,80}>|\{\{[^{}\n]{1,80}\}\}"
    r"|\{%[^\n]{0,200}?%\}|\$?\{[\w.\[\]():!?'\- ]{0,60}\}|%(?:\(\w+\))?[sdvqf]\b|\$[A-Za-z_]\w*|\[?(?:\.\.\.|…)\]?"
)
# Chinese and Japanese have no spaces, so each character is a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")
_WORD_OR_PLACEHOLDER = re.compile(f"({PLACEHOLDER})|{WORD.pattern}")
SAME_MARKS = str.maketrans("‘’“”", "''\"\"")
LONGEST_SPELLING = 100


class Word(NamedTuple):
    text: str
    # Counted from 0.
    line: int
    start: int
    end: int
    # A hole that is written as dots stands for anything that was left out.
    is_dots: bool = False


def words_of(text: str) -> list[Word]:
    text = text.translate(SAME_MARKS)
    # A tag that is closed is the prompt's own markup, not a placeholder.
    closed = set(re.findall(r"</([\w-]+)>", text))
    words, line, at = [], 0, 0
    while match := _WORD_OR_PLACEHOLDER.search(text, at):
        line += text.count("\n", at, match.start())
        tag = re.match(r"</?([\w-]+)[ >]", match[0]) if closed and match[1] else None
        at = match.start() + 1 if tag and tag[1] in closed else match.end()
        is_hole = match[1] is not None and at == match.end()
        words.append(
            Word(
                HOLE if is_hole else text[match.start() : at],
                line,
                match.start(),
                at,
                is_hole and not match[0].strip("[].…"),
            )
        )
    return words


def starts_line(words: list[Word], at: int) -> bool:
    return at in (0, len(words)) or words[at].line > words[at - 1].line


def whole_lines(words: list[Word], gap: slice) -> list[list[Word]]:
    """The lines that have all their letters inside a stretch."""
    first, last = gap.start, gap.stop
    while not starts_line(words, first) and not weight_of(words[first - 1 : first]):
        first -= 1
    while not starts_line(words, last) and not weight_of(words[last : last + 1]):
        last += 1
    starts = [at for at in range(first, last + 1) if starts_line(words, at)]
    return [words[start:stop] for start, stop in pairwise(starts)]


def spell(words: list[Word]) -> str:
    spaces = [" " if later.start > earlier.end else "" for earlier, later in pairwise(words)]
    text = "".join(space + word.text for space, word in zip(["", *spaces], words, strict=False)).replace(HOLE, "…")
    half = LONGEST_SPELLING // 2 - 2
    return text if len(text) <= LONGEST_SPELLING else f"{text[:half]} … {text[-half:]}"


def squeeze(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def squeezed(text: str) -> str:
    return "".join(text.translate(SAME_MARKS).split())


def weight_of(words: list[Word]) -> int:
    return sum(word.text[0].isalnum() for word in words)


def pairs_of(words: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(word for word in words if word[0].isalnum()))
