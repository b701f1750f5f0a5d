from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.facts.readme import SECTION
from kvdoc_rules.readme.scaffold import LIMITATIONS


@rule("misplaced-section")
def misplaced_section(package: Package) -> Iterator[Finding]:
    """The section is not at the end of the README.

    It is the last `##` section, or the last but "Known Limitations and Deferred Work", so that readers of any
    package know where to look.

    Bad, `README.md`:

        ## Model Experience

        ## Usage

    Good, `README.md`:

        ## Usage

        ## Model Experience
    """
    readme = package.readme
    # With two sections, it is not yet known which one is in the wrong place.
    if not (section := readme.section) or readme.repeated_sections:
        return
    own = {field.label.line for field in readme.fields()}
    others = [b for b in readme.outline if b.level == 2 and SECTION not in b.names and b.line not in own]
    later = [block for block in others if block.line > section.line]
    early = [block for block in others if block.line < section.line and block.raw == LIMITATIONS]
    wrong = later[1:] if later and later[0].raw == LIMITATIONS else later
    if readme.follower and readme.follower.level == 1:
        wrong = [readme.follower]
    if culprit := next(iter(early + wrong), None):
        side = "before" if early else "after"
        yield Finding(
            span=package.at(section.line),
            message=f'"{culprit.text}" comes {side} the Model Experience section',
            help=f"Make the section the last one; only `{LIMITATIONS}` may follow it.",
            related=(Related(package.at(culprit.line), "this section is on the wrong side"),),
        )
