from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.evidence import as_related


@rule("contradicted-indirect")
def contradicted_indirect(package: Package) -> Iterator[Finding]:
    """A package says "Indirectly", while it defines a tool itself.

    The tool's name, description and schema are this package's text, whoever hands them to the model.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `README.md`:

        ## Model Experience

        Indirectly, through the agent.

    Good, `README.md`:

        ## Model Experience

        #### What the model sees

        The `search` tool.
    """
    readme = package.readme
    proof = next((e for e in package.evidence if e.sure and e.kind == "tool"), None)
    if proof and readme.short_form == "indirect" and readme.statement:
        yield Finding(
            span=package.at(readme.statement.line),
            message=f'{package.name} says "Indirectly", but defines a tool itself',
            help="Replace the sentence with an entry for the tool.",
            related=(as_related(proof),),
        )
