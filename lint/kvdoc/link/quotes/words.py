"""Text as a list of words, in which every placeholder is one hole."""

import re
from itertools import pairwise
from typing import NamedTuple

from kvdoc.facts.source import HOLE

# A placeholder, as READMEs and template languages write them.
_PLACEHOLDER = re.compile(
    r"<[^<>\n]{1,80}>|\{\{[^{}\n]{1,80}\}\}|\{%[^\n]{0,200}?%\}|\$?\{[\w.\[\]():!?'\- ]{0,60}\}|%(?:\(\w+\))?[sdvqf]\b"
    r"|\$[A-Za-z_]\w*|\[?(?:\.\.\.|…)\]?"
)
# Chinese and Japanese have no spaces, so each character is a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")
SAME_MARKS = str.maketrans("‘’“”", "''\"\"")


class Word(NamedTuple):
    text: str
    line: int
    spaced: bool


def words_of(text: str) -> list[Word]:
    # A tag that is closed is the prompt's own markup, not a placeholder.
    closed = set(re.findall(r"</([\w-]+)>", text))
    text = (
        re.sub(r"</?([\w-]+)(?=[ >])", lambda tag: "‹" + tag[0][1:] if tag[1] in closed else tag[0], text)
        if closed
        else text
    )
    text = _PLACEHOLDER.sub(HOLE, text.translate(SAME_MARKS)).replace("‹", "<")
    return [
        Word(match[0], number, not match.start() or line[match.start() - 1].isspace())
        for number, line in enumerate(text.split("\n"))
        for match in WORD.finditer(line)
    ]


def starts_line(words: list[Word], at: int) -> bool:
    return at in (0, len(words)) or words[at].line > words[at - 1].line


def spell(words: list[Word]) -> str:
    text = "".join(f" {word.text}" if word.spaced else word.text for word in words).replace(HOLE, "…").strip()
    return text if len(text) <= 100 else f"{text[:48]} … {text[-48:]}"


def squeeze(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def weight_of(words: list[Word]) -> int:
    return sum(word.text[0].isalnum() for word in words)


def pairs_of(words: list[str]) -> set[tuple[str, str]]:
    words = [word for word in words if word[0].isalnum()]
    return set(pairwise(words))
