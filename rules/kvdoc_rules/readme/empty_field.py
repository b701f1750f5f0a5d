from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.readme import CACHE, SEES, TOKENS
from kvdoc_rules.evidence import why_visible

_ADVICE = {
    SEES: "Say which prompt text, tools or messages this package adds, and when.",
    TOKENS: "Say whether the cost is fixed, conditional, growing or capped.",
    CACHE: "Say whether it is prefix-stable, append-only, replacing or independent, and what invalidates it.",
}


@rule("empty-field")
def empty_field(package: Package) -> Iterator[Finding]:
    """A field has a heading and no answer.

    A comment, an anchor, a horizontal rule or a placeholder (TODO, TBD, the question that `--fix` leaves) tells a
    reader nothing, so it does not count.

    Bad, `README.md`:

        #### KV Cache effect

        TODO

    Good, `README.md`:

        #### KV Cache effect

        Prefix-stable while the tool set is unchanged.
    """
    for entry in package.readme.entries:
        reported = {field.name for field in entry.fields if field.filled}
        for at, field in enumerate(entry.fields):
            shares_label = at > 0 and entry.fields[at - 1].label == field.label
            if field.name not in reported and not shares_label:
                reported.add(field.name)
                state = "holds only a placeholder" if field.text.strip() else "is empty"
                yield Finding(
                    span=package.at(field.label.line),
                    message=f'"{field.name}" {state}',
                    help=_ADVICE[field.name],
                    subject=f"{entry.title}/{field.name}",
                    related=why_visible(package) if field.name == SEES else (),
                )
