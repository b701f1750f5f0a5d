from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding
from kvdoc.facts.readme import SECTION
from kvdoc_rules.drafts import entries
from kvdoc_rules.evidence import why_visible
from kvdoc_rules.readme.near_miss import near_miss
from kvdoc_rules.readme.scaffold import padded, place_for_section
from kvdoc_rules.readme.unclosed import hidden_by


def _new_section(package: Package) -> Iterator[Edit]:
    readme, lines = package.readme, package.lines
    if readme.parts:
        at, new = readme.parts[0].line, [f"## {SECTION}"]
    else:
        at, new = place_for_section(readme, lines), entries.section(package)
    yield Edit(at, at, padded(new, lines, at, at))


@rule("missing-section", "packages", fixes=True)
def missing_section(package: Package) -> Iterator[Finding]:
    """The README of a package that owes the section does not have it.

    Readers cannot tell what the package adds to a request, or whether a change to it will cost every user their
    cached prefix. Headings in code blocks, comments and quotes do not count. Under `recommended` the three fields
    alone are enough; `strict` wants the section's heading too.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `README.md`:

        # search

    Good, `README.md`:

        # search

        ## Model Experience
    """
    readme = package.readme
    headless = package.is_strict and readme.section is None and not package.exemption
    if not package.layout.readme or readme.fault or not (package.status == "missing" or headless):
        return
    line, fixable = readme.start, readme.unclosed is None
    why = "is model-visible, but its README has" if package.evidence else "has"
    message = f"{package.name} {why} no Model Experience section"
    advice = "Add `## Model Experience` with its three fields; `kvdoc check --fix` drafts it from the source."
    if readme.unclosed and readme.hides_section:
        line, fixable = readme.unclosed.line, False
        message, advice = hidden_by(readme.unclosed, "the Model Experience section")
    elif miss := near_miss(SECTION, readme.outline):
        line, fixable = miss[0].line, False
        message = f'no Model Experience section: found "{miss[1]}", did you mean "{SECTION}"?'
        advice = "Correct the heading, or add it under `aliases` in .kvdoc.yaml."
    elif readme.parts:
        line = readme.parts[0].line
        message, advice = "these fields have no section heading", "Put `## Model Experience` above them."
    elif readme.unclosed:
        advice = f"Close the block that opens on line {readme.unclosed.line}, then add `## Model Experience`."
    yield Finding(
        span=package.at(line),
        message=message,
        help=advice,
        related=why_visible(package),
        fix=package.fix(_new_section(package)) if fixable else None,
    )
