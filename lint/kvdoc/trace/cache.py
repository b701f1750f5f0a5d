"""What a provider's cache would do with a request, given the earlier one that it continues."""

from typing import NamedTuple

from kvdoc.base.tokens import tokens_in_bytes
from kvdoc.trace.call import Usage
from kvdoc.trace.pairing import Pair
from kvdoc.trace.request import MESSAGES, SYSTEM, TOOLS, Mark, Position, Request, tool_name

# A conversation's oldest entries are its tools and system prompt, and its newest are those that a search reaches.
FIRST_ENTRIES, LAST_ENTRIES = 4, 24


class Miss(NamedTuple):
    """Why a prefix that is the same is not read from the cache."""

    where: str
    advice: str
    lost: int


def tokens(size: int, request: Request, usage: Usage | None) -> int:
    """By the provider's own count of the whole request, unless that plainly counts more than its text."""
    whole = sum(request.sizes)
    if usage and usage.input_tokens and usage.input_tokens <= whole and not request.chained:
        return round(size * usage.input_tokens / whole)
    return tokens_in_bytes(size)


def lost_tokens(size: int, request: Request, usage: Usage | None, earlier_tokens: int | None) -> int:
    """A count far above the text is for media, and only the provider knows how much of that it read."""
    estimate = tokens(size, request, usage)
    if not size or not usage or usage.cached_tokens is None or not usage.input_tokens or not earlier_tokens:
        return estimate
    is_media = usage.input_tokens > sum(request.sizes)
    return max(estimate, min(earlier_tokens, usage.input_tokens) - usage.cached_tokens) if is_media else estimate


def is_long_enough(size: int, request: Request, usage: Usage | None) -> bool:
    return tokens(size, request, usage) >= request.provider.minimum(request.model)


def readable(entries: list[Mark], request: Request) -> int:
    """The size of the longest entry that a search from one of the request's breakpoints finds."""
    reach = request.provider.look_back
    for entry in reversed(entries):
        for mark in request.marks:
            if entry.position <= mark.position and (reach is None or mark.steps - entry.steps < reach):
                return entry.size
    return 0


def before(entries: list[Mark], position: Position) -> list[Mark]:
    return [entry for entry in entries if entry.position < position]


def entries_after(valid: list[Mark], request: Request) -> list[Mark]:
    entries = sorted({mark.position: mark for mark in (*valid, *request.marks)}.values())
    del entries[FIRST_ENTRIES:-LAST_ENTRIES]
    return entries


def miss(entries: list[Mark], request: Request, same: int, usage: Usage | None) -> Miss | None:
    """`same` is the size of the prefix that was sent before."""
    found = readable(entries, request)
    # A gateway may have added markers, and the provider's count is the last word.
    if usage and usage.cached_tokens and usage.cached_tokens > 1.25 * tokens(found, request, usage):
        return None
    last = request.marks[-1] if request.marks else None
    is_passed = last is not None and bool(entries) and entries[-1].position <= last.position
    if last and is_passed and entries[-1].size > found and is_long_enough(entries[-1].size, request, usage):
        where = f"the {last.steps - entries[-1].steps} blocks since the last entry"
        advice = f"A breakpoint looks back {request.provider.look_back} blocks. Keep one where the last one was."
        return Miss(where, advice, entries[-1].size - found)
    if is_long_enough(same - (last.size if last else 0), request, usage):
        where = "all after the last breakpoint" if last else "a request with no breakpoint"
        return Miss(where, f"Set `{request.provider.marker}` on the last message.", same - found)
    return None


def computed_again(old: Request, new: Request, pair: Pair, reused: int) -> int:
    """The bytes past `reused` that were sent before. New tools, text and messages would be computed in any case."""
    known = set(map(tool_name, old.tools.each))
    stretches, start = [], 0
    for tool, size in zip(new.tools.each, new.tools.sizes, strict=True):
        if tool_name(tool) in known:
            stretches.append((start, start + size))
        start += size
    stretches.append((new.sizes[TOOLS], new.sizes[TOOLS] + min(old.sizes[SYSTEM], new.sizes[SYSTEM])))
    history = sum(new.sizes[:MESSAGES])
    stretches.append(
        (history, min(new.bytes_before(_end_of_old_history(old, new, pair)), history + old.sizes[MESSAGES]))
    )
    lost = sum(max(end - max(start, reused), 0) for start, end in stretches)
    # What lay past the last breakpoint was never cached.
    return min(lost, max(old.marks[-1].size - reused, 0)) if old.marks else lost


def _end_of_old_history(old: Request, new: Request, pair: Pair) -> int:
    """Found from the last of its messages that is still there."""
    if not pair.rewrites:
        return pair.shared
    places = {message.key: at for at, message in enumerate(old.messages) if at >= pair.shared}
    kept = [(places[m.key], -at) for at, m in enumerate(new.messages) if at >= pair.shared and m.key in places]
    if kept:
        return -max(kept)[1] + 1
    return pair.shared + 1 if pair.overlap else len(old.messages)
