from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.readme import CACHE, SEES, Entry
from kvdoc_rules.strict.contract import catalog_fragments, full_entries, is_system_prompt


@rule("no-concrete-literal")
def no_concrete_literal(package: Package) -> Iterator[Finding]:
    """No entry shows anything that the model literally sees.

    A section of pure description cannot be checked against the source. One entry at least has a quoted block, a link
    into the tool catalog, or inline code under "What the model sees" or "Token effect".

    Bad, `README.md`:

        #### What the model sees

        A tool that searches.

        #### Token effect

        Fixed.

        #### KV Cache effect

        Prefix-stable.

    Good, `README.md`:

        #### What the model sees

        The `search` tool.

        #### Token effect

        Fixed.

        #### KV Cache effect

        Prefix-stable.
    """
    entries = full_entries(package)
    if entries and package.readme.complete and not any(_is_grounded(package, entry) for entry in entries):
        yield Finding(
            span=package.at(entries[0].line),
            message="no entry shows a literal that the model sees",
            help="Name a tool or a piece of text in backticks, or quote it in a titled block.",
        )


def _is_grounded(package: Package, entry: Entry) -> bool:
    return (
        any(block.kind == "fence" for field in entry.fields for block in field.body)
        or any("`" in field.text for field in entry.fields if field.name != CACHE)
        or bool(catalog_fragments(package, entry.field(SEES)))
        # Such an entry must quote its prompt, and has its own finding if it does not.
        or is_system_prompt(entry)
    )
