"""Goes through recordings, request by request."""

from collections import Counter
from collections.abc import Sequence
from tempfile import SpooledTemporaryFile

from msgspec import DecodeError

from kvdoc.base.encoding import Unreadable
from kvdoc.base.model import UserError
from kvdoc.trace.call import Call
from kvdoc.trace.logs.recording import Recordings
from kvdoc.trace.owners import Owners
from kvdoc.trace.result import Trace
from kvdoc.trace.tracer import Tracer

BODIES_IN_MEMORY = 16 * 1024 * 1024


def trace(paths: Sequence[str], owners: Owners, allowed: Sequence[str]) -> Trace:
    result, numbers = Trace(list(dict.fromkeys(paths)), allowed), Counter[str]()
    has_http_calls = set()
    with SpooledTemporaryFile(BODIES_IN_MEMORY) as spool:
        recordings = Recordings(spool)
        # Files of one request each, and the pieces of a rotated log, are one recording between them.
        together: list[Call] = []
        for path in result.files:
            try:
                calls, is_lines = recordings.read(path)
            except Unreadable as error:
                raise UserError(f"{_place(path, error.line)}: the file {error}.") from None
            if any(call.url or call.failed for call in calls):
                has_http_calls.add(path)
            if len(calls) == 1 or (is_lines and _have_times(calls)):
                together += calls
            else:
                _follow(calls, Tracer(recordings.body), result, owners, numbers)
        _follow(together, Tracer(recordings.body), result, owners, numbers)
    # Among many cassettes, one with only other calls is normal. A file with no HTTP call at all is a mistake.
    for path in paths:
        if not result.requests or not (numbers[path] or path in has_http_calls):
            raise _nothing_in(path, result)
    result.shares = owners.shares()
    return result


def _follow(calls: list[Call], tracer: Tracer, result: Trace, owners: Owners, numbers: Counter[str]) -> None:
    if _have_times(calls):
        calls.sort(key=lambda call: call.time or 0)
    for position, call in enumerate(calls, 1):
        try:
            request = None if call.failed else tracer.read(call)
        except (DecodeError, UnicodeError, RecursionError) as error:
            cause = f"has a damaged request body in call {position}: {error}"
            raise UserError(f"{_place(call.file, call.line)}: the file {cause}.") from None
        if request is None:
            result.skipped += 1
            result.failed += call.failed
            continue
        numbers[call.file] += 1
        step = tracer.follow(call, numbers[call.file], request)
        owners.note(request)
        if step.difference:
            step.owner = owners.of(step.difference)
            step.difference.texts, step.difference.source = [], ("", 0)
        result.add(step)


def _have_times(calls: list[Call]) -> bool:
    return all(call.time is not None for call in calls)


def _place(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


def _nothing_in(path: str, result: Trace) -> UserError:
    if result.failed and not result.requests:
        return UserError(f"{path}: the file holds no model request that succeeded.")
    return UserError(
        f"{path}:1: the file holds no model request. kvdoc reads Anthropic, OpenAI, DeepSeek, Gemini and Bedrock "
        "bodies, and spans that were recorded with their messages; see docs/recording.md."
    )
