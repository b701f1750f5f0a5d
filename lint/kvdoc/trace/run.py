"""Goes through recordings, request by request."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Literal

from msgspec import DecodeError, Struct

from kvdoc.base.encoding import Unreadable
from kvdoc.base.model import UserError
from kvdoc.trace.call import Call, Usage, usage_in
from kvdoc.trace.difference import Difference, carried_bytes, head_difference, history_difference, tool_name
from kvdoc.trace.owners import Owner, Owners
from kvdoc.trace.pairing import Pair, Pairing, Seen, has_assistant_turn
from kvdoc.trace.recording import read_calls
from kvdoc.trace.request import Reader, Request

OPENINGS_COMPARED = 8
NEAR = 0.7
PLAIN_STEPS_KEPT = 2000
Move = Literal["opens", "resends", "appends", "forks", "chained", "unpaired", "breaks"]


class Step(Struct, gc=False):
    file: str
    number: int
    move: Move
    # Bytes of tools, system and messages.
    sizes: tuple[int, int, int]
    usage: Usage | None
    previous: tuple[str, int] | None = None
    reused: int = 0
    lost: int = 0
    total_lost: int = 0
    # On a break, its cause. On an opening, how it differs from one that it nearly matches.
    difference: Difference | None = None
    owner: Owner | None = None


class Trace(Struct):
    allowed: Sequence[str]
    # The first requests, and every later one that has a difference to show.
    steps: list[Step] = []
    requests: int = 0
    skipped: int = 0
    lost: int = 0

    @property
    def breaks(self) -> list[Step]:
        return [step for step in self.steps if step.move == "breaks"]

    def fails(self, step: Step) -> bool:
        return step.move == "breaks" and step.difference is not None and step.difference.cause not in self.allowed

    def add(self, step: Step | None, owners: Owners | None) -> None:
        if step is None:
            self.skipped += 1
            return
        self.requests += 1
        step.total_lost = self.lost = self.lost + step.lost
        if step.difference:
            step.owner = owners.of(step.difference) if owners else None
            step.difference.texts = []
        if step.difference or self.requests <= PLAIN_STEPS_KEPT:
            self.steps.append(step)


def trace(paths: Sequence[str], owners: Owners | None, allowed: Sequence[str]) -> Trace:
    result = Trace(allowed)
    # Files that hold one request each are one recording between them.
    singles = _Tracer()
    for path in paths:
        before = result.requests
        try:
            with read_calls(path) as calls:
                first = list(islice(calls, 2))
                if len(first) == 1:
                    # Its file will be closed by the time that the next one is compared with it.
                    first[0].body = partial(bytes, first[0].body())
                for step in (singles if len(first) == 1 else _Tracer()).follow(path, chain(first, calls)):
                    result.add(step, owners)
        except Unreadable as error:
            raise UserError(f"{path}{f':{error.line}' if error.line else ''}: the file {error}.") from None
        except (RecursionError, UnicodeError, DecodeError) as error:
            raise UserError(f"{path}: the file holds text that cannot be read: {type(error).__name__}.") from None
        # Among many cassettes, one with only other calls is normal. A file with no HTTP call at all is a mistake.
        if result.requests == before and not any(call.path for call in first):
            raise _nothing_in(path)
    if not result.requests:
        raise _nothing_in(paths[0])
    return result


def _nothing_in(path: str) -> UserError:
    providers = "Anthropic, OpenAI, DeepSeek and Gemini bodies, bare or under `body` or `request`"
    return UserError(f"{path}:1: the file holds no model request. kvdoc reads {providers}.")


class _Tracer:
    def __init__(self) -> None:
        self._reader = Reader()
        self._pairing = Pairing()
        self._openings: deque[tuple[Step, Request]] = deque(maxlen=OPENINGS_COMPARED)
        self._heads: set[int] = set()

    def follow(self, file: str, calls: Iterator[Call]) -> Iterator[Step | None]:
        """None for each call that is not a model request."""
        number = 0
        for count, call in enumerate(calls, 1):
            try:
                request = self._reader.read(call.body(), call.path)
            except (DecodeError, UnicodeError, RecursionError):
                raise Unreadable(f"has a damaged request body in call {count}", call.line or 0) from None
            if request is None:
                yield None
                continue
            number += 1
            step = Step(file, number, "chained", request.sizes, usage_in(call.response))
            call.response = b""
            if request.chained:
                self._open(step, request)
            else:
                self._place(step, call, request)
            self._heads.add(request.head)
            yield step

    def _place(self, step: Step, call: Call, request: Request) -> None:
        keys = [message.key for message in request.messages]
        seen = Seen(step.file, step.number, call, request.head, keys, request.messages[-1].role if keys else "")
        if pair := self._pairing.add(seen, request):
            self._compare(step, pair, request)
        else:
            step.move = "unpaired" if has_assistant_turn(request) else "opens"
            self._open(step, request)

    def _open(self, step: Step, request: Request) -> None:
        """With no history to compare, only the tools and the system prompt can be reused."""
        if request.head in self._heads:
            step.reused = request.bytes_before(0)
        else:
            self._notice(step, request)
            self._openings.appendleft((step, request))

    def _compare(self, step: Step, pair: Pair, request: Request) -> None:
        earlier = pair.earlier
        step.previous = earlier.file, earlier.number
        step.reused = request.bytes_before(pair.shared)
        if pair.shared < len(earlier.keys) and not pair.rewrites:
            step.move = "forks"
        else:
            step.move = "resends" if pair.shared == len(request.messages) else "appends"
        if (earlier.head == request.head and not pair.rewrites) or not (
            old := self._reader.read(earlier.call.body(), earlier.call.path)
        ):
            return
        step.difference = head_difference(old, request)
        if step.difference is None and pair.rewrites:
            step.difference = history_difference(old, request, pair.shared)
        if step.difference:
            step.move, step.reused = "breaks", step.difference.offset
            step.lost = max(carried_bytes(old, request, pair) - step.reused, 0)

    def _notice(self, step: Step, request: Request) -> None:
        """A per-conversation id shows as an opening that nearly matches an earlier one."""
        for opening, old in self._openings:
            if old.parameters == request.parameters and _is_near(old, request):
                difference = head_difference(old, request)
                if difference and difference.cause != "parameter-changed":
                    step.previous = opening.file, opening.number
                    step.difference, step.reused = difference, difference.offset
                    return


def _is_near(old: Request, new: Request) -> bool:
    before, after = ({*request.system.split(), *map(tool_name, request.tools)} for request in (old, new))
    return bool(before and after) and len(before & after) >= NEAR * max(len(before), len(after))
