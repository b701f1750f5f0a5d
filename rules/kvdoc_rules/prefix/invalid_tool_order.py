from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related, Span
from kvdoc.base.spots import Spot
from kvdoc.facts.source import REST_MARKER


@rule("invalid-tool-order", "everywhere")
def invalid_tool_order(package: Package) -> Iterator[Finding]:
    """A `toolOrder` list in YAML repeats a name, or lacks the `<unlisted-tools>` marker.

    The marker is where all other tools go, sorted by name, so it appears exactly once. The harness refuses any other
    list when it starts.

    Bad, `cordis.yml`:

        toolOrder: [bash]

    Good, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>]
    """
    for path, data in package.data.items():
        for order in data.tool_orders:
            firsts: dict[str | None, Spot] = {}
            for name, spot in order.names:
                if name is not None and name in firsts:
                    related = (Related(Span(path, *firsts[name]), "it first appears here"),)
                    yield Finding(
                        span=Span(path, *spot),
                        message=f"toolOrder lists `{name}` twice",
                        help="Keep one.",
                        subject=name,
                        related=related,
                    )
                firsts.setdefault(name, spot)
            # A computed name may be the marker.
            if REST_MARKER not in firsts and None not in firsts:
                advice = f"Add `{REST_MARKER}` where the other tools should go; last is best."
                yield Finding(
                    span=Span(path, *order.spot), message=f"toolOrder has no `{REST_MARKER}` marker", help=advice
                )
