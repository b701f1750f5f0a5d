"""Lists that a span has spread over keys such as `llm.input_messages.0.message.role`."""

from collections import defaultdict
from typing import Any


def numbered(attributes: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """Each entry, by the rest of its keys."""
    entries: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 9:
                entries[int(number)][rest] = value
    return [entries[number] for number in sorted(entries)]
