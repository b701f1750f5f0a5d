from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.prefix.flows import history_findings


@rule("sliding-window", "packages", reads_flows=True)
def sliding_window(package: Package) -> Iterator[Finding]:
    """A request sends only the tail of its history.

    Once the window is full its first message changes on every turn, and no message is ever reused. Silent where the
    KV Cache effect field says that the package replaces history, or that the call is independent.

    Bad, `agent.py`:

        client.messages.create(model=model, messages=history[-10:])

    Good, `agent.py`:

        client.messages.create(model=model, messages=history)
    """
    return history_findings(
        package,
        "window",
        "only the tail of the history is sent, so its first message changes on every turn",
        'Send it all and compact it rarely, or open the KV Cache effect field with "Replacing".',
    )
