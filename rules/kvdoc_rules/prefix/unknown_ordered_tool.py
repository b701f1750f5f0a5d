from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span
from kvdoc.base.prose import closest_spelling, did_you_mean
from kvdoc.facts.source import REST_MARKER


@rule("unknown-ordered-tool", "everywhere")
def unknown_ordered_tool(package: Package) -> Iterator[Finding]:
    """A `toolOrder` list names a tool that neither the source nor the config's `tools` registers.

    Such a name fails every turn. It is a warning because some names are only computed at run time.

    With `.kvdoc.yaml`:

        tools: [bash]

    Bad, `cordis.yml`:

        toolOrder: [bsah, <unlisted-tools>]

    Good, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>]
    """
    for path, data in package.data.items():
        for order in data.tool_orders:
            for name, spot in dict(reversed(order.names)).items():
                # A misspelt marker is an invalid-tool-order.
                if name is None or closest_spelling(name, [REST_MARKER], 0.8):
                    continue
                if name in (known := package.project.tools):
                    continue
                message = f"no tool is registered as `{name}`{did_you_mean(name, known)}"
                advice = "Correct the name, or list it under `tools` in .kvdoc.yaml if it is computed at run time."
                yield Finding(span=Span(path, *spot), message=message, help=advice, subject=name)
