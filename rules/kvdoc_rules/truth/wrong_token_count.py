import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base import patterns
from kvdoc.base.model import Finding, Related
from kvdoc.base.prose import count
from kvdoc.facts.items import HOLE, TEXT_KINDS, Item, shown
from kvdoc.facts.readme import SEES, TOKENS, Entry
from kvdoc_rules.topics import MENTIONS
from kvdoc_rules.truth.mentions import line_in

TIMES = 3
TOKENS_OUT = 100
_FIGURE = patterns.lazy(r"(?i)(?<![\w.,–-])(\d{1,3}(?:[, ]\d{3})+|\d{1,9}(?:\.\d+)?)\s?(k)?[ -]?(?:个 ?)?tokens?\b")
# A figure in such a sentence is a limit, or the cost of something that varies.
_NOT_FIXED = patterns.lazy(
    r"(?i)\b(cap(s|ped)?|max\w*|most|least|up to|limit\w*|budget\w*|threshold|under|over|below|above|than|between|to \d"
    r"|results?|outputs?|responses?|repl(y|ies)|grows?|extra|more|per (?!request|turn|tool|schema)"
    r"|window|default\w*|saves?)\b|[<>≤≥]|上限|最多"
)


@rule("wrong-token-count")
def wrong_token_count(package: Package) -> Iterator[Finding]:
    """A stated cost of fixed text is out by more than three times, and by more than 100 tokens.

    kvdoc's own figure is an estimate, so only a far miss counts. A limit, or the cost of a result, is not judged. Nor
    is a figure that is too high, where part of the text is known only at run time.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema: z.object({}) })

    Bad, `README.md`:

        #### Token effect

        9,000 tokens in each request.

    Good, `README.md`:

        #### Token effect

        About 20 tokens in each request.
    """
    for entry in package.readme.entries:
        field = entry.field(TOKENS)
        claims = [block for block in (field.body if field else []) if block.kind in ("paragraph", "item")]
        for block in (block for block in claims if _FIGURE.search(block.text)):
            for sentence in re.finditer(r"(?s).+?(?:[.;](?=\s)|[。；]|\Z)", block.text):
                figure = _FIGURE.search(sentence[0])
                if not figure or _NOT_FIXED.search(sentence[0]) or not (items := _subject(package, entry)):
                    continue
                stated = float(re.sub("[, ]", "", figure[1])) * (1000 if figure[2] else 1)
                if all(_is_far(stated, group) for group in _groups(items, sentence[0])):
                    cost = count(sum(item.tokens for item in items), "token")
                    largest = max(items, key=lambda item: item.tokens)
                    yield Finding(
                        span=package.at(line_in(block, sentence.start() + figure.start())),
                        message=f'"{figure[0]}" is far from the ≈{cost} of its text',
                        help="Correct the figure; `kvdoc show` gives each item's.",
                        subject=entry.title,
                        related=(Related(largest.span, f"`{shown(largest.name)}` costs ≈{largest.tokens:,}"),),
                    )


def _subject(package: Package, entry: Entry) -> list[Item]:
    """The items that an entry is about: those that it names, those of the kinds that it speaks of, or all."""
    sees = entry.field(SEES)
    said = f"{entry.title}\n{sees.text if sees else ''}"
    chosen = []
    for kind in TEXT_KINDS:
        items = package.items_of(kind)
        named = [item for item in items if f"`{item.name}`" in said]
        chosen += named or (items if re.search(MENTIONS[kind], said) else [])
    is_only_entry = len(package.readme.entries) == 1
    return chosen or [item for item in package.items if item.kind in TEXT_KINDS and is_only_entry]


def _groups(items: list[Item], sentence: str) -> list[list[Item]]:
    """What the figure may be the cost of."""
    kinds = [[item for item in items if item.kind == kind] for kind in TEXT_KINDS]
    # Several prompts are seldom sent together.
    singles = [
        [item]
        for item in items
        if item.kind != "tool" or re.search(r"(?i)\b(each|per) (?!request|turn)|each\W*$", sentence)
    ]
    return [items, *filter(None, kinds), *singles]


def _is_far(stated: float, items: list[Item]) -> bool:
    cost = sum(item.tokens for item in items)
    is_known_whole = not any(HOLE in item.text or (item.kind == "tool" and item.schema is None) for item in items)
    is_low, is_high = stated * TIMES < cost, stated > cost * TIMES and is_known_whole
    return (is_low or is_high) and abs(stated - cost) > TOKENS_OUT
