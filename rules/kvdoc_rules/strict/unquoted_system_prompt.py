from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.readme import SEES
from kvdoc_rules.strict.contract import full_entries, is_system_prompt


@rule("unquoted-system-prompt")
def unquoted_system_prompt(package: Package) -> Iterator[Finding]:
    """An entry whose title says "system prompt" does not quote it.

    One changed word there invalidates everything after it. With the text in the README, that change shows in review,
    and stale-quote can hold the two together.

    Bad, `README.md`:

        ### System prompt

        #### What the model sees

        Some guidance on searching.

    Good, `README.md`:

        ### System prompt

        #### What the model sees

        The guidance below.

        ##### Guidance

        ```markdown
        Search before you answer.
        ```
    """
    for entry in full_entries(package):
        field = entry.field(SEES)
        if not field or not field.filled or not is_system_prompt(entry):
            continue
        if not any(block.kind in ("fence", "heading") for block in field.body):
            advice = f'Under "{SEES}", add a `#####` title and the text in a ```markdown fence.'
            yield Finding(
                span=package.at(entry.line),
                message=f'"{entry.title}" does not quote the prompt',
                help=advice,
                subject=entry.title,
            )
