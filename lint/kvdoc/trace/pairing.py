"""Finds the earlier request that each one continues."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise

from msgspec import Struct

from kvdoc.trace.call import Call
from kvdoc.trace.content import text_of
from kvdoc.trace.request import Mark, Message, Request, shared_length

CANDIDATES = 3
MAX_TWINS = 200
# A conversation that is silent for this many requests may be forgotten, which bounds memory.
REMEMBERED = 20_000


class Remembered(Struct, gc=False):
    """What is kept of an earlier request. Its text is read again if it is needed."""

    number: int
    call: Call
    head: int
    keys: list[int]
    last_role: str
    continued: bool = False
    serial: int = 0
    # Its size, in bytes and by the provider's count.
    size: int = 0
    tokens: int | None = None
    # What its conversation has in the cache, where the provider goes by breakpoints.
    entries: list[Mark] = []


class Pair(Struct):
    earlier: Remembered
    # How many messages they share from the start.
    shared: int
    # The later request replaces what came after those. Otherwise it appends, or forks.
    rewrites: bool = False
    # How many they have in common anywhere.
    overlap: int = 0


class Pairing:
    def __init__(self, read_again: Callable[[Call], Request]) -> None:
        self._read_again = read_again
        self._by_length: dict[tuple[int, int], list[Remembered]] = {}
        self._by_history: dict[int, list[Remembered]] = {}
        self._by_message: dict[int, Remembered] = {}
        self._count = 0

    def add(self, seen: Remembered, request: Request) -> Pair | None:
        # The key of each leading part of the history.
        chain = list(accumulate(seen.keys, lambda before, key: hash((before, key)), initial=0))
        if has_assistant_turn(request):
            pair = self._find(seen, request.messages, chain) or self._reworded(request)
            if pair and (pair.rewrites or pair.shared == len(pair.earlier.keys)):
                pair.earlier.continued = True
        else:
            # An opening is never a break, so it pairs only with its exact copy.
            copies = (twin for twin in reversed(self._by_history.get(chain[-1], [])) if twin.head == seen.head)
            pair = next((Pair(twin, len(seen.keys)) for twin in copies), None)
        self._remember(seen, chain[-1])
        return pair

    def _find(self, seen: Remembered, messages: list[Message], chain: list[int]) -> Pair | None:
        exact = self._longest_prefix(seen, chain)
        length = exact.shared if exact else 0
        # A resend, or one more turn of a conversation that was waiting for it, needs no further search.
        if exact and (length == len(messages) or (not exact.earlier.continued and _turns(messages[length:]) <= 1)):
            return exact
        relatives = [_relate(earlier, seen, messages) for earlier in self._sharing_most(seen)]
        return _rewritten(relatives, seen, length) or _forked(relatives, seen, length) or exact

    def _reworded(self, request: Request) -> Pair | None:
        """The request that this one adds a turn to, though every message has changed a little."""
        roles = [message.role for message in request.messages[:-1]]
        length = max(at for at, role in enumerate(roles) if role == "assistant")
        while length and roles[length - 1] == "assistant":
            length -= 1
        # Two questions may well be alike, so an answer must be too.
        waiting = self._by_length.get((request.head, length), []) if "assistant" in roles[:length] else []
        for earlier in reversed(waiting):
            old = None if earlier.continued else self._read_again(earlier.call)
            if old and all(_are_alike(old, request, at) for at in range(length)):
                shared = shared_length(earlier.keys, [message.key for message in request.messages])
                return Pair(earlier, shared, rewrites=shared < length)
        return None

    def _longest_prefix(self, seen: Remembered, chain: list[int]) -> Pair | None:
        for length in range(len(chain) - 1, 0, -1):
            if twins := self._by_history.get(chain[length]):
                return Pair(max(reversed(twins), key=lambda twin: (twin.head == seen.head, not twin.continued)), length)
        return None

    def _sharing_most(self, seen: Remembered) -> list[Remembered]:
        holders = [self._by_message[key] for key in set(seen.keys) if key in self._by_message]
        votes = Counter(holder.serial for holder in holders)
        distinct = {holder.serial: holder for holder in holders}
        return [distinct[serial] for serial in sorted(votes, key=lambda s: (-votes[s], -s))[:CANDIDATES]]

    def _remember(self, seen: Remembered, history: int) -> None:
        self._count = seen.serial = self._count + 1
        twins = self._by_history.setdefault(history, [])
        twins.append(seen)
        del twins[:-MAX_TWINS]
        peers = self._by_length.setdefault((seen.head, len(seen.keys)), [])
        peers[:] = [*[peer for peer in peers if not peer.continued][-CANDIDATES:], seen]
        self._by_message.update(dict.fromkeys(seen.keys, seen))
        if self._count % REMEMBERED == 0:
            oldest = self._count - REMEMBERED
            self._by_history = {key: found for key, found in self._by_history.items() if found[-1].serial > oldest}
            self._by_length = {key: found for key, found in self._by_length.items() if found[-1].serial > oldest}
            self._by_message = {key: found for key, found in self._by_message.items() if found.serial > oldest}


def _rewritten(relatives: list[Pair], seen: Remembered, prefix_length: int) -> Pair | None:
    """The request whose history this one changes, if that explains more of it than a plain append does."""
    for pair in sorted(relatives, key=lambda pair: -pair.overlap):
        # Another conversation may share a stock phrase, so one message is proof only at the end of an open one.
        keys = pair.earlier.keys
        at_open_end = not pair.earlier.continued and (keys[-1] in seen.keys or pair.shared == len(keys) - 1)
        if pair.rewrites and pair.overlap > prefix_length and (pair.overlap > 1 or at_open_end):
            return pair
    return None


def _forked(relatives: list[Pair], seen: Remembered, prefix_length: int) -> Pair | None:
    """The request that this one branches from. One with other tools or another prompt is the last resort."""
    forks = [pair for pair in relatives if not pair.rewrites and pair.shared > prefix_length]
    forks = [fork for fork in forks if fork.earlier.head == seen.head or (not prefix_length and fork.shared > 1)]
    return max(forks, key=lambda fork: (fork.earlier.head == seen.head, fork.shared), default=None)


def _are_alike(old: Request, new: Request, at: int) -> bool:
    """Whether two messages differ in one stretch, which is at most half of the shorter."""
    before, after = text_of(old.message(at)), text_of(new.message(at))
    same = shared_length(before, after) + shared_length(before[::-1], after[::-1])
    return old.messages[at].role == new.messages[at].role and 2 * same >= min(len(before), len(after))


def has_assistant_turn(request: Request) -> bool:
    return _is_answered(request.messages)


def _is_answered(messages: list[Message]) -> bool:
    """An assistant message at the very end is a prefill, not a turn."""
    return any(message.role == "assistant" for message in messages[:-1])


def _relate(earlier: Remembered, seen: Remembered, messages: list[Message]) -> Pair:
    shared = shared_length(earlier.keys, seen.keys)
    carried = set(earlier.keys[shared:]).intersection(seen.keys[shared:])
    rest = messages[shared:]
    if shared == len(earlier.keys) or not rest:
        return Pair(earlier, shared, overlap=shared)
    # A fork has not been answered yet, and a closing line that both end with proves nothing.
    goes_on = bool(carried) and (_is_answered(rest) or rest[0].key in carried)
    replaced = shared > 0 and any(a.role != "assistant" and b.role == "assistant" for a, b in pairwise(rest[:-1]))
    # The answer stands where the last request ended with a note of its own.
    is_last = shared > 0 and shared == len(earlier.keys) - 1
    note_dropped = is_last and earlier.last_role != "assistant" and rest[0].role == "assistant"
    return Pair(earlier, shared, goes_on or replaced or note_dropped, shared + len(carried))


def _turns(messages: list[Message]) -> int:
    roles = ["", *(message.role for message in messages)]
    return sum(before != "assistant" and role == "assistant" for before, role in pairwise(roles))
