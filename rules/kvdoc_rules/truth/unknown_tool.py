from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.facts.items import shown
from kvdoc_rules.truth.tool_names import unknown_tools, unnamed_tools

MAX_SHOWN = 3


@rule("unknown-tool")
def unknown_tool(package: Package) -> Iterator[Finding]:
    """The section calls something a tool that no package defines.

    The tool was removed or renamed, or never existed. A name counts where the words beside it say "tool" or "schema",
    or where it is listed among the package's own tools. A name that the source has as a string is left alone, and so
    is a host's or a provider's tool.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `README.md`:

        #### What the model sees

        The `search` and `cancel` tools.

    Good, `README.md`:

        #### What the model sees

        The `search` tool.
    """
    if not package.evidence or not package.sources or package.is_partial:
        return
    for name, line in unknown_tools(package).items():
        unnamed = unnamed_tools(package)
        others = [item for item in package.items_of("tool") if item.name in unnamed][:MAX_SHOWN]
        yield Finding(
            span=package.at(line),
            message=f"the tool `{name}` is gone, or never was: no source defines it",
            help="Remove it or correct it. If its name is made at run time, list it under `tools` in .kvdoc.yaml.",
            subject=name,
            related=tuple(Related(item.span, f"the section does not name `{shown(item.name)}`") for item in others),
        )
