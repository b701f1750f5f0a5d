"""Gives each request of one recording its verdict."""

from collections import deque
from collections.abc import Callable

from kvdoc.base.prose import count
from kvdoc.trace import cache
from kvdoc.trace.call import Call
from kvdoc.trace.difference import Difference, head_difference, history_difference
from kvdoc.trace.pairing import Pair, Pairing, Remembered, has_assistant_turn
from kvdoc.trace.reader import Reader
from kvdoc.trace.request import MESSAGES, Mark, Request, tool_name
from kvdoc.trace.result import Expected, Verdict

OPENINGS_COMPARED = 8
NEAR = 0.7
_HISTORY = (MESSAGES, 0, 0)


class Tracer:
    def __init__(self, body_of: Callable[[Call], bytes]) -> None:
        self._body_of = body_of
        self._reader = Reader()
        self._pairing = Pairing(self._read_again)
        self._openings: deque[tuple[Verdict, Request]] = deque(maxlen=OPENINGS_COMPARED)
        # Any conversation can read the entries that end in the tools or the system prompt.
        self._heads: dict[int, list[Mark]] = {}

    def read(self, call: Call) -> Request | None:
        return self._reader.read(self._body_of(call), call)

    def follow(self, call: Call, number: int, request: Request) -> Verdict:
        usage = call.usage or (request.provider.usage(call.counts) if call.counts else None)
        step = Verdict(call.file, number, "chained", request.sizes, usage)
        keys = [message.key for message in request.messages]
        seen = Remembered(number, call, request.head, keys, request.messages[-1].role if keys else "")
        seen.size, seen.tokens = sum(request.sizes), usage.input_tokens if usage else None
        valid = self._heads.get(request.head, [])
        if pair := None if request.chained else self._pairing.add(seen, request):
            valid = self._compare(step, pair, request, call.time)
        else:
            if not request.chained:
                step.move = "unpaired" if has_assistant_turn(request) else "opens"
            self._open(step, request)
        seen.entries = cache.entries_after(valid, request)
        self._heads[request.head] = cache.before(seen.entries, _HISTORY)
        step.lost_tokens = cache.lost_tokens(step.lost, request, usage, pair.earlier.tokens if pair else None)
        step.expected = _expected(step, request, pair)
        return step

    def _read_again(self, call: Call) -> Request:
        request = self.read(call)
        assert request
        return request

    def _open(self, step: Verdict, request: Request) -> None:
        """With no history to compare, only the tools and the system prompt can be reused."""
        if request.head in self._heads:
            step.reused = _reusable(self._heads[request.head], request, request.bytes_before(0))
            return
        # A per-conversation id shows as an opening that nearly matches an earlier one.
        for opening, old in self._openings:
            found = head_difference(old, request) if _is_near(old, request) else None
            if found and _was_cached(found, old):
                step.previous, step.difference = (opening.file, opening.number), found
                step.reused = _reusable(cache.before(old.marks, found.position), request, found.offset)
                break
        self._openings.appendleft((step, request))

    def _compare(self, step: Verdict, pair: Pair, request: Request, time: float | None) -> list[Mark]:
        """Gives the entries of the conversation that still hold."""
        earlier = pair.earlier
        step.previous = earlier.call.file, earlier.number
        if pair.shared < len(earlier.keys) and not pair.rewrites:
            step.move = "forks"
        else:
            step.move = "resends" if pair.shared == len(request.messages) else "appends"
        same, end = request.bytes_before(pair.shared), (MESSAGES, pair.shared, 0)
        if earlier.head != request.head or pair.rewrites:
            old = self._read_again(earlier.call)
            found = head_difference(old, request)
            found = found or (history_difference(old, request, pair.shared) if pair.rewrites else None)
            if found:
                valid = cache.before(earlier.entries, found.position)
                step.reused = _reusable(valid, request, found.offset)
                if _was_cached(found, old):
                    step.move, step.difference = "breaks", found
                    step.lost = cache.computed_again(old, request, pair, step.reused)
                    step.caveat = _caveat(old, earlier, time)
                return valid
            # The last message only gained blocks.
            end = (MESSAGES, pair.shared + 1, 0) if pair.rewrites else end
        valid = cache.before(earlier.entries, end)
        step.reused = _reusable(valid, request, same)
        if (
            request.caching == "marked"
            and step.move != "forks"
            and (miss := cache.miss(valid, request, same, step.usage))
        ):
            step.move, step.lost, step.advice = "breaks", miss.lost, miss.advice
            step.difference = Difference("not-cached", miss.where, "", "", step.reused)
        elif time is not None and earlier.call.time is not None:
            _note_expiry(step, request, time - earlier.call.time, valid)
        return valid


def _reusable(entries: list[Mark], request: Request, same: int) -> int:
    return cache.readable(entries, request) if request.caching == "marked" else same


def _was_cached(found: Difference, old: Request) -> bool:
    """Text after the last breakpoint may change freely. With none at all, a difference still bars any later one."""
    return not old.marks or found.position <= old.marks[-1].position


def _life(request: Request, entries: list[Mark]) -> int:
    return entries[-1].life if entries and request.provider.look_back else request.provider.lifetime


def _caveat(old: Request, earlier: Remembered, time: float | None) -> str:
    if (earlier.tokens or cache.tokens(earlier.size, old, None)) < old.provider.minimum(old.model):
        return "The prompt is too short to be cached yet."
    if old.caching == "marked" and not old.marks:
        return f"Nothing is cached until `{old.provider.marker}` is set, too."
    has_expired = time and earlier.call.time and time - earlier.call.time > _life(old, old.marks)
    return "The entry had expired in any case." if has_expired else ""


def _note_expiry(step: Verdict, request: Request, idle: float, entries: list[Mark]) -> None:
    life = _life(request, entries)
    cached = (step.usage.cached_tokens if step.usage else 0) or 0
    if idle <= life or not cache.is_long_enough(step.reused, request, step.usage):
        return
    if cached < 0.9 * cache.tokens(step.reused, request, step.usage):
        step.difference = Difference("expired", f"the {count(round(idle / 60), 'minute')} since it was used", "", "", 0)
        step.advice, step.reused = f"An entry lives {count(life // 60, 'minute')}.", 0


def _expected(step: Verdict, request: Request, pair: Pair | None) -> Expected | None:
    if request.caching == "unknown" or not cache.is_long_enough(sum(request.sizes), request, step.usage):
        return None
    is_whole = pair is not None and step.move != "breaks" and step.reused >= pair.earlier.size
    counted = pair.earlier.tokens if pair and is_whole else None
    if (counted or cache.tokens(step.reused, request, step.usage)) >= request.provider.minimum(request.model):
        return "hit"
    # What was cached before the recording began is not known. Nor is whether a provider kept its own answer.
    if request.caching == "automatic":
        return "miss" if step.move == "breaks" else None
    return "miss" if pair or not request.marks else None


def _is_near(old: Request, new: Request) -> bool:
    if old.parameters != new.parameters:
        return False
    before, after = ({*request.system.split(), *map(tool_name, request.tools.each)} for request in (old, new))
    return bool(before and after) and len(before & after) >= NEAR * max(len(before), len(after))
