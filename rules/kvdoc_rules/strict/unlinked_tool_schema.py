import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.base.prose import did_you_mean
from kvdoc.facts.readme import SEES
from kvdoc_rules.strict.contract import catalog_fragments, catalog_link, fragment, full_entries


@rule("unlinked-tool-schema")
def unlinked_tool_schema(package: Package) -> Iterator[Finding]:
    """An entry whose title says "schema" does not link a section of the tool catalog.

    The catalog holds each schema once, so an entry links its `##` section and states only what differs. The rule
    applies when the config names a `tool-catalog`.

    With `.kvdoc.yaml`:

        preset: strict
        tool-catalog: tools.md

    With `tools.md`:

        ## search

    Bad, `README.md`:

        ### Tool schema

        #### What the model sees

        The [`search` schema](tools.md#find).

    Good, `README.md`:

        ### Tool schema

        #### What the model sees

        The [`search` schema](tools.md#search).
    """
    path = package.settings.tool_catalog
    if not path:
        return
    for entry in full_entries(package):
        field = entry.field(SEES)
        if not field or not field.filled or not re.search(r"(?ai)\bschemas?\b", entry.title):
            continue
        if not (links := catalog_fragments(package, field)):
            advice = f'Under "{SEES}", link `{catalog_link(package)}#<section>`.'
            yield Finding(
                span=package.at(entry.line),
                message=f'"{entry.title}" does not link the tool catalog',
                help=advice,
                subject=entry.title,
            )
            continue
        catalog = package.project.catalog
        known = {fragment(block.text) for block in catalog.outline if block.level == 2} if catalog else set()
        for link in dict.fromkeys(link for link in links if link not in known):
            message, advice = f"{path} has no section `#{link}`{did_you_mean(link, known)}", "Correct the link."
            if catalog is None or catalog.fault:
                message = f"the tool catalog {path} {catalog.fault if catalog else 'is not checked out'}"
                advice = "Restore it, or correct `tool-catalog` in .kvdoc.yaml."
            yield Finding(
                span=package.at(field.body[0].line), message=message, help=advice, subject=f"{entry.title}#{link}"
            )
