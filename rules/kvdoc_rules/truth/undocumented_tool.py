from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.base.prose import at_most
from kvdoc_rules.truth.mentions import has_block
from kvdoc_rules.truth.tool_names import unknown_tools, unnamed_tools

MAX_SHOWN = 5


@rule("undocumented-tool")
def undocumented_tool(package: Package) -> Iterator[Finding]:
    """The section names some of the package's tools, and not all.

    A reader takes the list for whole. A section that names none makes no such claim. `order_*` names a family.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })
        export const cancel = tool({ description: 'Cancel an order.', inputSchema })

    Bad, `README.md`:

        #### What the model sees

        The `search` tool.

    Good, `README.md`:

        #### What the model sees

        The `search` and `cancel` tools.
    """
    if len(package.tool_names) < 2 or has_block(package.readme, "tool"):
        return
    unnamed = unnamed_tools(package)
    items = {item.name: item for item in package.items_of("tool") if item.sure and item.name in unnamed}
    if not items or len(unnamed) == len(package.tool_names):
        return
    # A tool that was renamed is one fault, which unknown-tool shows with both names.
    if len(items) == 1 and "unknown-tool" in package.settings.severities and len(unknown_tools(package)) == 1:
        return
    names = ", ".join(at_most(MAX_SHOWN, [f"`{name}`" for name in items]))
    yield Finding(
        span=package.at(package.readme.line),
        message=f"the section names some of the tools, but not {names}",
        help="Name them too, or put a generated block in place of the list.",
        related=tuple(
            Related(item.span, f"`{name}` is defined here") for name, item in list(items.items())[:MAX_SHOWN]
        ),
        marks=tuple(items),
    )
