from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.strict.contract import fragment, full_entries


@rule("untitled-entry")
def untitled_entry(package: Package) -> Iterator[Finding]:
    """An entry has no title that a link could point to.

    Each thing that reaches the model has its own `###` heading, with at least one ASCII letter or digit.

    Bad, `README.md`:

        ## Model Experience

        #### What the model sees

    Good, `README.md`:

        ## Model Experience

        ### Search tool

        #### What the model sees
    """
    for entry in full_entries(package):
        if not fragment(entry.title):
            message = "this entry's title has no ASCII letter or digit" if entry.title else "these fields have no title"
            advice = "Put a `###` heading above the fields that names what reaches the model."
            yield Finding(span=package.at(entry.line), message=message, help=advice, subject=entry.title)
