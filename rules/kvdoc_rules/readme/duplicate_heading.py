from collections.abc import Iterable, Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.facts.readme import SECTION, Block, slug


@rule("duplicate-heading")
def duplicate_heading(package: Package) -> Iterator[Finding]:
    """The section, an entry's title, or a field of one entry appears twice.

    Readers and links find only the first, and the two drift apart. Without entry headings, a repeated field starts
    a new entry and is no fault, except in the short form under `strict`.

    Bad, `README.md`:

        ## Model Experience

        ## Model Experience

    Good, `README.md`:

        ## Model Experience
    """
    readme = package.readme
    if readme.section:
        sections = [(SECTION, block) for block in (readme.section, *readme.repeated_sections)]
        yield from _repeats(package, sections, "", "Merge the two sections.")
    titles = [(slug(e.title) or e.title, e.heading) for e in readme.entries if e.heading]
    yield from _repeats(package, titles, "", "Give each entry its own title.")
    if readme.short_form and package.settings.strict:
        yield from _repeats(package, [(field.name, field.label) for field in readme.fields()], "", "Merge the two.")
        return
    for entry in readme.entries:
        labels = [(field.name, field.label) for field in entry.fields]
        yield from _repeats(package, labels, entry.title, "Merge the two, or start a new entry with a `###` heading.")


def _repeats(package: Package, keyed: Iterable[tuple[str, Block]], within: str, advice: str) -> Iterator[Finding]:
    firsts: dict[str, Block] = {}
    for key, block in keyed:
        if (first := firsts.setdefault(key, block)) is not block:
            message = f'"{block.text}" appears twice' + (f' in "{within}"' if within else "")
            related = (Related(package.at(first.line), "it first appears here"),)
            yield Finding(
                span=package.at(block.line), message=message, help=advice, subject=f"{within}/{key}", related=related
            )
