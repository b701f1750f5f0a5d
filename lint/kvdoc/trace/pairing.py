"""Finds the earlier request that each one continues."""

from collections import Counter
from itertools import accumulate, pairwise

from msgspec import Struct

from kvdoc.trace.call import Call
from kvdoc.trace.request import Message, Request

CANDIDATES = 3
MAX_TWINS = 200


class Seen(Struct, gc=False):
    """What is kept of an earlier request. Its text is read again if it is needed."""

    file: str
    number: int
    call: Call
    head: int
    keys: list[int]
    continued: bool = False


class Pair(Struct):
    earlier: Seen
    # How many messages they share from the start.
    shared: int
    # The later request replaces what came after those. Otherwise it appends, or forks.
    rewrites: bool = False


class Pairing:
    def __init__(self) -> None:
        self._by_history: dict[int, list[Seen]] = {}
        self._by_message: dict[int, Seen] = {}

    def add(self, seen: Seen, request: Request) -> Pair | None:
        chain = list(accumulate(seen.keys, lambda before, key: hash((before, key)), initial=0))
        if has_assistant_turn(request):
            pair = self._find(seen, request.messages, chain)
            if pair and (pair.rewrites or pair.shared == len(pair.earlier.keys)):
                pair.earlier.continued = True
        else:
            # An opening is never a break, so it pairs only with its exact copy.
            copies = (twin for twin in reversed(self._by_history.get(chain[-1], [])) if twin.head == seen.head)
            pair = next((Pair(twin, len(seen.keys)) for twin in copies), None)
        twins = self._by_history.setdefault(chain[-1], [])
        twins.append(seen)
        del twins[:-MAX_TWINS]
        self._by_message.update(dict.fromkeys(seen.keys, seen))
        return pair

    def _find(self, seen: Seen, messages: list[Message], chain: list[int]) -> Pair | None:
        length = next((n for n in range(len(chain) - 1, 0, -1) if chain[n] in self._by_history), 0)
        exact = None
        if length:
            twins = reversed(self._by_history[chain[length]])
            exact = Pair(max(twins, key=lambda twin: (twin.head == seen.head, not twin.continued)), length)
            if length == len(messages) or (not exact.earlier.continued and _turns(messages[length:]) <= 1):
                return exact
        holders = [self._by_message[key] for key in set(seen.keys) if key in self._by_message]
        by_id = {id(holder): holder for holder in holders}
        ranked = sorted(Counter(map(id, holders)).items(), key=lambda vote: (-vote[1], -by_id[vote[0]].number))
        others = [_relate(by_id[holder], seen, messages) for holder, _ in ranked[:CANDIDATES]]
        for pair, overlap in sorted(others, key=lambda other: -other[1]):
            # Another conversation may share a stock phrase, so one message is proof only at the end of an open one.
            is_open_end = not pair.earlier.continued and pair.earlier.keys[-1] in seen.keys and length == 0
            if pair.rewrites and overlap > length and (overlap > 1 or is_open_end):
                return pair
        forks = [pair for pair, _ in others if not pair.rewrites and pair.shared > length]
        forks = [fork for fork in forks if fork.earlier.head == seen.head or (not exact and fork.shared > 1)]
        return max(forks, key=lambda fork: (fork.earlier.head == seen.head, fork.shared), default=exact)


def has_assistant_turn(request: Request) -> bool:
    return any(message.role == "assistant" for message in request.messages)


def _relate(earlier: Seen, seen: Seen, messages: list[Message]) -> tuple[Pair, int]:
    """How a request stands to an earlier one, and how many messages they have in common."""
    pairs = zip(earlier.keys, seen.keys, strict=False)
    shared = next((at for at, (old, new) in enumerate(pairs) if old != new), min(len(earlier.keys), len(seen.keys)))
    carried = len(set(earlier.keys[shared:]).intersection(seen.keys[shared:]))
    rest = messages[shared:]
    # A fork has not been answered yet. An answer after the parting point means that an old message was replaced.
    answered = shared > 0 and any(a.role != "assistant" and b.role == "assistant" for a, b in pairwise(rest))
    rewrites = shared < len(earlier.keys) and (carried > 0 or answered)
    return Pair(earlier, shared, rewrites), shared + carried


def _turns(messages: list[Message]) -> int:
    roles = ["", *(message.role for message in messages)]
    return sum(before != "assistant" and role == "assistant" for before, role in pairwise(roles))
