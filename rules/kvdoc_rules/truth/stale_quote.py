import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding, Fix, Related
from kvdoc.base.prose import at_most
from kvdoc.facts.items import HOLE, TEXT_KINDS
from kvdoc.facts.readme import Block, Entry
from kvdoc_rules.truth.mentions import inline_quotes, line_in

if TYPE_CHECKING:
    from kvdoc.link.quotes.corpus import Drift

MAX_SHOWN = 8
_COPY = "Copy the source's text into the README, or restore the source."


@rule("stale-quote", fixes=True)
def stale_quote(package: Package) -> Iterator[Finding]:
    """Text that the section quotes is not what the source holds.

    A quote is a `markdown` or `text` block in a field, or inline code of four words or more under "What the model
    sees". It is compared, word by word, with the texts of the shipped source, its prompt files, and the workspace
    packages that it imports. It may be part of a text, or one branch of it. `<name>`, `{name}` and `${name}` match a
    value, and `...` or a placeholder on a line of its own matches anything. A block that no source is near is reported
    only where all the package's text is known. `--fix` refreshes a block where its source is certain.

    With `src/index.ts`:

        ctx.systemPrompt.section({ name: 'refunds', text: `Offer at most ${limit} days to return an order.` })

    Bad, `README.md`:

        #### What the model sees

        ```markdown
        Offer at most <limit> weeks to return an order.
        ```

    Good, `README.md`:

        #### What the model sees

        ```markdown
        Offer at most <limit> days to return an order.
        ```
    """
    if not package.sources and not package.layout.text_files():
        return
    for entry, block in package.readme.quotes():
        match = package.quotes.compare_block(block.text)
        if match.drifts:
            yield _drifted(package, entry.title, block.line + 1, match.drifts, _refreshed(package, block, match.drifts))
        elif match.too_repetitive:
            message = "this quote is not in the source as it stands, and is too repetitive to compare word by word"
            yield Finding(span=package.at(block.line + 1), message=message, help=_COPY, subject=entry.title)
        elif not match.held and _must_be_in_source(package, entry, block):
            first = next(item for item in package.items if item.kind in TEXT_KINDS)
            yield Finding(
                span=package.at(block.line + 1),
                message="the source holds nothing like this quote",
                help=f"{_COPY} `kvdoc show --full` prints it.",
                subject=entry.title,
                related=(Related((package.items_of("prompt") or [first])[0].span, "the package's own text is here"),),
                marks=("nothing near",),
            )
    for block, span in inline_quotes(package.readme):
        if drifts := package.quotes.compare_inline(span[2]).drifts:
            holder = package.readme.entry_at(block.line)
            yield _drifted(package, holder.title if holder else "", line_in(block, span.start()), drifts, None)


def _drifted(package: Package, title: str, line: int, drifts: "tuple[Drift, ...]", fix: Fix | None) -> Finding:
    said = at_most(MAX_SHOWN, [str(drift) for drift in drifts])
    places = dict.fromkeys(drift.source for drift in drifts[:MAX_SHOWN])
    return Finding(
        span=package.at(line + drifts[0].quote_line),
        message=f"this quote differs from the source: {'; '.join(said)}",
        help=_COPY,
        subject=title,
        related=tuple(Related(span, "the nearest source text is here") for span in places),
        fix=fix,
        differences=tuple(drift.spellings for drift in drifts),
        marks=tuple(f"{drift.spellings[1][:30]}>{drift.spellings[2][:30]}" for drift in drifts),
    )


def _refreshed(package: Package, block: Block, drifts: "tuple[Drift, ...]") -> Fix | None:
    text = block.text
    for drift in reversed(drifts):
        if drift.mend is None or not block.closer or not drift.mend.replace("\n", "").isprintable():
            return None
        text = text[: drift.start] + drift.mend + text[drift.end :]
    indent = block.closer[: len(block.closer) - len(block.closer.lstrip(" >"))]
    return package.fix(
        [
            Edit(
                block.line + 1,
                block.last,
                tuple(indent + line if line else indent.rstrip() for line in text.split("\n")),
            )
        ]
    )


def _must_be_in_source(package: Package, entry: Entry, quote: Block) -> bool:
    """Otherwise it may be a sample, or text that comes from a config or a server."""
    items = [item for item in package.items if item.kind in TEXT_KINDS]
    lead = [block.text[-60:] for block in entry.blocks if 0 < quote.line - block.last <= 4]
    around = " ".join([entry.title, *lead])
    if not items or package.is_partial or any(package.faults()):
        return False
    if re.search(r"(?i)system[ -]prompt|系统提示", around) and any(item.sure for item in package.items_of("prompt")):
        return True
    is_known = all(item.text.partition(HOLE)[0] or len(item.text) > 40 or not item.text for item in items)
    is_prose = re.search(r"[a-z]+ [a-z]+ [a-z]+[^\n]*[.!?](\s|$)", quote.text) is not None
    is_sample = re.search(r"(?i)example|sample|e\.g\.|such as|result|output|returns|示例", around) is not None
    return is_known and is_prose and not is_sample and not package.quotes.is_anywhere(quote.text)
