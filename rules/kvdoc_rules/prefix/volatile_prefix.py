from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.source import Flow
from kvdoc_rules.prefix.flows import findings


@rule("volatile-prefix", "packages", reads_flows=True)
def volatile_prefix(package: Package) -> Iterator[Finding]:
    """A clock, a random id or a live value reaches the system prompt or a tool definition.

    Each time it changes, everything after it is computed again. The same value in a newly appended message costs
    only its own tokens. Live values are a balance, a quota, a process id and git status.

    Bad, `agent.py`:

        messages = [{"role": "system", "content": f"Be brief. It is {datetime.now()}."}, *history]

    Good, `agent.py`:

        note = {"role": "user", "content": f"It is {datetime.now()}."}
        messages = [{"role": "system", "content": "Be brief."}, *history, note]
    """
    return findings(package, "volatile", _message, "Move the value into a newly appended message.")


def _message(flow: Flow) -> str:
    if flow.daily:
        return f"the date reaches the {flow.sink}, so the prefix changes daily"
    return f"a {flow.origin} reaches the {flow.sink}, so the prefix changes whenever it does"
