from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.facts.readme import CACHE
from kvdoc_rules.strict.contract import OPENINGS, short_form_listing


@rule("malformed-short-form")
def malformed_short_form(package: Package) -> Iterator[Finding]:
    """A package that is listed for the short form does not use the sentence that it is listed for.

    The sentence is "None, as ... ." or "Indirectly, through ... .", by the `kind` in the config. Only the KV Cache
    effect field follows it.

    With `.kvdoc.yaml`:

        preset: strict
        short-form: {.: {kind: none, reason: Arithmetic only.}}

    Bad, `README.md`:

        ## Model Experience

        None. It only adds numbers.

    Good, `README.md`:

        ## Model Experience

        None, as it only adds numbers.
    """
    readme = package.readme
    if not readme.section or not (listing := short_form_listing(package)):
        return
    opening = OPENINGS[listing.kind]
    related = (Related(listing.span, f"it is listed as `{listing.kind}` here"),)
    statement = readme.statement
    text = statement.raw if statement and statement.kind == "paragraph" else ""
    titled = [part.heading for part in readme.entries if part.heading]
    if titled or any(field.name != CACHE for field in readme.fields()):
        message = f"{package.name} is listed for the short form, but has a full entry"
        advice = "Remove it from `short-form` in .kvdoc.yaml, or cut the section down to one sentence."
        yield Finding(
            span=package.at(readme.entries[0].line), message=message, help=advice, subject="entries", related=related
        )
    elif not (text.startswith(opening) and text.endswith(".") and len(text) > len(opening) + 1):
        message = f'the section must open with one sentence of the form "{opening}... ."'
        advice = "Reword the sentence, with no spaces around it, or correct its `kind` in .kvdoc.yaml."
        yield Finding(
            span=package.at((statement or readme.section).line),
            message=message,
            help=advice,
            subject="sentence",
            related=related,
        )
