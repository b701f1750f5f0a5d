from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related


@rule("exempt-with-section", "packages")
def exempt_with_section(package: Package) -> Iterator[Finding]:
    """An exempt package has the section all the same.

    The config says that it has nothing to do with the model, and the README says otherwise. One of them is out of date.

    With `.kvdoc.yaml`:

        preset: strict
        exempt: {.: Types only.}

    Bad, `README.md`:

        ## Model Experience

    Good, `README.md`:

        ## Types
    """
    if package.exemption and (section := package.readme.section):
        yield Finding(
            span=package.at(section.line),
            message=f"{package.name} is exempt, but has a Model Experience section",
            help="Remove the section, or the exemption.",
            related=(Related(package.exemption.span, "it is exempted here"),),
        )
