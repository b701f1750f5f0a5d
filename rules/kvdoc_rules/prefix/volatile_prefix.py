from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.linked import TOOL_LIST, Flow
from kvdoc_rules.prefix.flows import findings


@rule("volatile-prefix", "packages", reads_flows=True)
def volatile_prefix(package: Package) -> Iterator[Finding]:
    """A clock, a random id or a live value reaches the system prompt or a tool definition.

    Each time it changes, everything after it is computed again. The same value in a newly appended message costs
    only its own tokens. Live values are a balance, a quota, a process id and git status. Values of this
    turn, such as a message's id or search results, count too, and so does text whose order comes from a map, a set or a
    directory listing. A value after the last cache breakpoint is where it belongs.

    Bad, `agent.py`:

        messages = [{"role": "system", "content": f"Be brief. It is {datetime.now()}."}, *history]

    Good, `agent.py`:

        note = {"role": "user", "content": f"It is {datetime.now()}."}
        messages = [{"role": "system", "content": "Be brief."}, *history, note]
    """
    values = [flow for flow in package.flows if flow.hazard == "volatile"]
    orders = [flow for flow in package.flows if flow.hazard == "unordered" and flow.sink != TOOL_LIST]
    yield from findings(package, values, _message, "Move the value into a newly appended message.")
    yield from findings(package, orders, _message, "Sort the values before they become text.")


def _message(flow: Flow) -> str:
    if flow.hazard == "unordered":
        return f"text in the {flow.sink} takes its order from {flow.origin}, so the prefix may change on each run"
    if flow.origin == "value of this turn":
        return f"a value of this turn reaches the {flow.sink}, so the prefix changes on every turn"
    if flow.daily:
        return f"the date reaches the {flow.sink}, so the prefix changes daily"
    return f"a {flow.origin} reaches the {flow.sink}, so the prefix changes whenever it does"
