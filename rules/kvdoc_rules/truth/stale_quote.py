import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related, Span
from kvdoc.facts.readme import Block, Entry
from kvdoc_rules.truth.own_prompts import own_prompts


@rule("stale-quote")
def stale_quote(package: Package) -> Iterator[Finding]:
    """Text quoted in a field's `markdown` or `text` block is not what the source holds.

    The quote is compared, word by word, with the strings of the shipped source, its prompt files, and the workspace
    packages that it imports. Escapes are decoded, and concatenations and joined lists are folded. `<name>`, `{name}`,
    `${name}` and `...` match anything, on either side. Where nothing is near, the text may come from elsewhere and
    kvdoc says nothing, unless the entry is a system prompt that the package registers.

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
    quotes = list(package.readme.quotes())
    if not quotes or not package.strings:
        return
    from kvdoc.link.quotes.corpus import Corpus

    own, wider = Corpus(package.strings), None
    for entry, block in quotes:
        match = own.compare(block.text)
        if not match.held:
            if wider is None:
                imported = package.project.imported_by(package)
                wider = Corpus(package.strings | {p: s for other in imported for p, s in other.strings.items()})
            match = wider.compare(block.text)
        if drift := match.drift:
            yield Finding(
                span=package.at(block.line + 1 + drift.quote_line),
                message=f"this quote differs from the source: {drift.diff}",
                help="The diff reads [-README-] {+source+}. Copy the source's text, or restore the source.",
                subject=entry.title,
                related=(Related(Span(drift.path, drift.line), "the nearest source text is here"),),
            )
        elif match.too_repetitive:
            message = "this quote is not in the source as it stands, and is too repetitive to compare word by word"
            yield Finding(
                span=package.at(block.line + 1),
                message=message,
                help="Copy the source's text, or quote less.",
                subject=entry.title,
            )
        elif not match.held and _is_system_prompt(entry, block):
            for span in [item.span for item in own_prompts(package)[:1]]:
                yield Finding(
                    span=package.at(block.line + 1),
                    message="the source holds nothing like this quoted system prompt",
                    help="Copy the source's text into the README.",
                    subject=entry.title,
                    related=(Related(span, "the package registers its prompt here"),),
                )


def _is_system_prompt(entry: Entry, quote: Block) -> bool:
    """By the entry's title, or by the words that lead into the quote."""
    lead = [block.text[-40:] for field in entry.fields for block in field.body if 0 < quote.line - block.last <= 2]
    return re.search(r"(?i)system[ -]prompt|系统提示", " ".join([entry.title, *lead])) is not None
