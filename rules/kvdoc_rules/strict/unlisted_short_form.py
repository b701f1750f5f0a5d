from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.strict.contract import OPENINGS, short_form_listing


@rule("unlisted-short-form")
def unlisted_short_form(package: Package) -> Iterator[Finding]:
    """A package uses the short form, or its wording, without being listed for it.

    "None" is the easiest thing to write, so each use is audited: the config records which packages may say it, and why.

    With `README.md`:

        ## Model Experience

        None, as it only adds numbers.

    Bad, `.kvdoc.yaml`:

        preset: strict

    Good, `.kvdoc.yaml`:

        preset: strict
        short-form: {.: {kind: none, reason: Arithmetic only.}}
    """
    readme = package.readme
    if short_form_listing(package):
        return
    if readme.short_form and readme.statement:
        listing = f"{package.path}: {{kind: {readme.short_form}, reason: ...}}"
        advice = f"Write full entries, or add `{listing}` under `short-form` in .kvdoc.yaml."
        yield Finding(
            span=package.at(readme.statement.line),
            message=f"{package.name} is not listed for the short form",
            help=advice,
        )
        return
    for entry in readme.entries:
        for field in entry.fields:
            if field.text == "None." or field.text.startswith(tuple(OPENINGS.values())):
                yield Finding(
                    span=package.at(field.body[0].line),
                    message=f'"{field.name}" uses the wording of the short form',
                    help="Say what the effect is in this entry's own words.",
                    subject=f"{entry.title}/{field.name}",
                )
