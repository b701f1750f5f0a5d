from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.linked import TOOL_LIST
from kvdoc_rules.prefix.flows import findings


@rule("unstable-tool-order", "packages", reads_flows=True)
def unstable_tool_order(package: Package) -> Iterator[Finding]:
    """The order of a tool list comes from a map, a set, a directory listing, a server, completion order or usage.

    Tools come first in a request, so the same tools in another order share no prefix at all. JavaScript's `Set` and
    `Map` and Python's `dict` keep their insertion order, and are fine; Go's `map` and Rust's `HashMap` do not.

    Bad, `agent.py`:

        client.messages.create(model=model, tools=[registry[name] for name in set(names)])

    Good, `agent.py`:

        client.messages.create(model=model, tools=[registry[name] for name in sorted(set(names))])
    """
    return findings(
        package,
        [flow for flow in package.flows if flow.sink == TOOL_LIST],
        lambda flow: f"the order of the tool list comes from {flow.origin}, which differs between runs",
        "Sort the tools by name before you send them.",
    )
