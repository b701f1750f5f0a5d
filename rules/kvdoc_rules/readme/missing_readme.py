from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding, Span
from kvdoc_rules.drafts import entries
from kvdoc_rules.evidence import why_visible


def _new_readme(package: Package) -> Iterator[Edit]:
    title = [] if package.path == "." else [f"# {package.path.rpartition('/')[2]}", ""]
    yield Edit(1, 1, (*title, *([] if package.exemption else entries.section(package))))


@rule("missing-readme", "packages", fixes=True)
def missing_readme(package: Package) -> Iterator[Finding]:
    """A package that owes the section has no README.

    What a package puts in a request is an interface, and nobody can review a change to it that is written down
    nowhere. The finding points at the manifest. Under `strict`, exempt packages need a README too.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `NOTES.md`:

        Searches orders.

    Good, `README.md`:

        ## Model Experience
    """
    if package.layout.readme is None and (package.status == "missing" or package.is_strict):
        why = "is model-visible but has" if package.evidence else "has"
        yield Finding(
            span=Span(package.layout.manifest),
            message=f"{package.name} {why} no README.md",
            help="Add one with a `## Model Experience` section; `kvdoc check --fix` drafts it.",
            related=why_visible(package),
            fix=package.fix(_new_readme(package)),
        )
