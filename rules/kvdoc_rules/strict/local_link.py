import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.strict.contract import full_entries


@rule("local-link")
def local_link(package: Package) -> Iterator[Finding]:
    """A field links to another place in the same README.

    Each field is read on its own, so the text that it introduces is quoted inside it.

    Bad, `README.md`:

        #### What the model sees

        See [the prompt](#prompt).

    Good, `README.md`:

        #### What the model sees

        The line `Search before you answer.`
    """
    for entry in full_entries(package):
        for field in entry.fields:
            if link := re.search(r"\]\((#[^)]{1,500})\)", field.text):
                yield Finding(
                    span=package.at(next((b.line for b in field.body if link[0] in b.text), field.label.line)),
                    message=f'"{field.name}" links to `{link[1]}` in the same README',
                    help="Quote the text in this field, under a `#####` title.",
                    subject=f"{entry.title}/{field.name}",
                )
