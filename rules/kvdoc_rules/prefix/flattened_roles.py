from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.prefix.flows import history_findings


@rule("flattened-roles", "packages", reads_flows=True)
def flattened_roles(package: Package) -> Iterator[Finding]:
    """The roles and contents of a history are joined into one string and sent.

    Providers cache up to the end of a message, and this one message is different on every turn. Silent where the KV
    Cache effect field says that the package replaces history, or that the call is independent.

    Bad, `agent.py`:

        text = " ".join(f"{m['role']}: {m['content']}" for m in history)
        client.messages.create(model=model, messages=[{"role": "user", "content": text}])

    Good, `agent.py`:

        client.messages.create(model=model, messages=history)
    """
    return history_findings(
        package,
        "flattened",
        "the history is joined into one string, which shares no cached message with the conversation",
        'Send the messages as they are, or open the KV Cache effect field with "Independent".',
    )
