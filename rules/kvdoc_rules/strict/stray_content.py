from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.readme import FIELDS, Block, Entry, Field
from kvdoc_rules.readme.near_miss import near_miss
from kvdoc_rules.strict.contract import content, is_headed, is_paragraph, short_form_listing


@rule("stray-content")
def stray_content(package: Package) -> Iterator[Finding]:
    """The section holds something besides its headings, one paragraph in each field, and titled quotes.

    One paragraph keeps each answer short enough to review. Wrapping it over several lines is fine.

    Bad, `README.md`:

        ## Model Experience

        ### Search tool

        #### KV Cache effect

        Prefix-stable.

        Unless the tools change.

    Good, `README.md`:

        ## Model Experience

        ### Search tool

        #### KV Cache effect

        Prefix-stable, unless the tools change.
    """
    readme = package.readme
    # A section with no fields yet has a missing-field, and all its text would be stray.
    if not readme.fields():
        return
    short = bool(readme.short_form or short_form_listing(package))
    intro = [block for block in content(readme.intro) if not (short and block is readme.statement)]
    # Text with no field above it is where a missing field's answer went.
    if intro and (all(map(readme.entries[0].field, readme.owed)) or readme.entries[0].heading):
        yield _stray(package, intro[0], "", "the section has text outside its fields")
    for entry in readme.parts:
        absent = [name for name in readme.owed if not entry.field(name)]
        if entry.aside and entry.heading:
            yield _stray(package, entry.heading, entry.title, f'"{entry.title}" is neither an entry nor a field')
        elif (loose := content(entry.loose)) and not _explained(entry, loose, absent):
            yield _stray(package, loose[0], entry.title, "this stands outside the entry's three fields")
        for field in entry.fields:
            successor = FIELDS[FIELDS.index(field.name) + 1 :][:1]
            if (
                field.filled
                and is_headed(field)
                and not set(successor) & set(absent)
                and (extra := _extra(field, short))
            ):
                message = f'"{field.name}" must be one paragraph'
                yield _stray(package, extra, f"{entry.title}/{field.name}", message)


def _explained(entry: Entry, loose: list[Block], absent: list[str]) -> bool:
    """Whether the loose text belongs to a field that is reported as missing or noncanonical."""
    return (
        FIELDS[0] in absent or any(near_miss(name, loose) for name in absent) or not all(map(is_headed, entry.fields))
    )


def _extra(field: Field, short: bool) -> Block | None:
    """The first block that should not be there. Fences and their titles are malformed-quote's to judge."""
    first, *rest = content(field.body)
    if not is_paragraph(first):
        return first
    return next((block for block in rest if short or block.kind not in ("fence", "heading")), None)


def _stray(package: Package, block: Block, subject: str, message: str) -> Finding:
    advice = "Fold it into a field's one paragraph, or move it out of the section."
    return Finding(span=package.at(block.line), message=message, help=advice, subject=subject)
