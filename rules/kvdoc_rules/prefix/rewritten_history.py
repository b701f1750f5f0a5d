from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc_rules.prefix.flows import history_findings


@rule("rewritten-history", "packages", reads_flows=True)
def rewritten_history(package: Package) -> Iterator[Finding]:
    """Earlier messages are changed in place before they are sent again.

    Everything from the first changed message on is computed again, which often costs more than the change saves.
    Only an edit that depends on a message's position, its age or a budget counts, or a random name for an old message.
    Silent where the KV Cache effect field says that the package replaces history, or that the call is independent.

    Bad, `agent.py`:

        for message in messages[:-4]:
            message["content"] = "(removed)"
        client.messages.create(model=model, messages=messages)

    Good, `agent.py`:

        messages.append({"role": "user", "content": result[:2000]})
        client.messages.create(model=model, messages=messages)
    """
    return history_findings(
        package,
        "rewrite",
        "an earlier message is changed in place, so all that follows it is computed again",
        'Shorten a message before it is first sent, or open the KV Cache effect field with "Replacing".',
    )
