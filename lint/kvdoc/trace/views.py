"""A trace for a terminal, as JSON and as a page."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from kvdoc.base.prose import count, shorten
from kvdoc.base.tokens import tokens_in_bytes
from kvdoc.report.json import dumps
from kvdoc.report.page import render_page
from kvdoc.report.terminal import Paint
from kvdoc.trace.run import Step, Trace

SECTIONS = ("tools", "system", "messages")
RIBBON_WIDTH = 42
METER_WIDTH = 10
MAX_TERMINAL_ROWS = 200
MAX_PAGE_ROWS = 2000
_MARKS = {"reused": ("=", "green"), "lost": ("#", "red"), "new": ("+", "dim")}
_MOVES = {
    "opens": "opens a conversation",
    "resends": "resends {}",
    "appends": "appends to {}",
    "forks": "forks from {}",
    "chained": "appends on the server",
    "unpaired": "continues a conversation that is not recorded",
    "breaks": "breaks the prefix of {}",
}


class Piece(NamedTuple):
    state: str
    size: int


def pieces(step: Step) -> list[list[Piece]]:
    """Each section, cut where its reused, recomputed and new bytes meet."""
    edges = [0, *accumulate(step.sizes)]
    bands = {"reused": (0, step.reused), "lost": (step.reused, step.reused + step.lost)}
    bands["new"] = (bands["lost"][1], edges[-1])
    return [
        [Piece(state, size) for state, (a, b) in bands.items() if (size := min(b, stop) - max(a, start)) > 0]
        for start, stop in pairwise(edges)
    ]


def move(step: Step) -> str:
    file, number = step.previous or ("", 0)
    return _MOVES[step.move].format(f"#{number}" if file == step.file else file)


def provider_count(step: Step) -> str:
    if step.usage is None:
        return ""
    total = "" if step.usage.input_tokens is None else f" of {step.usage.input_tokens:,}"
    return f"provider: {step.usage.cached_tokens:,}{total} tokens cached"


def summary(trace: Trace) -> str:
    breaks, lost = trace.breaks, trace.lost
    text = f"{count(trace.requests, 'request')}, {count(len(breaks), 'break')}"
    if allowed := sum(not trace.fails(step) for step in breaks):
        text += f" ({allowed} allowed)"
    if breaks:
        text += f"; {count(lost, 'byte')} computed again (an estimated {count(tokens_in_bytes(lost), 'token')})"
    return f"{text}. Skipped {count(trace.skipped, 'other call')}." if trace.skipped else f"{text}."


def shown_steps(trace: Trace, limit: int) -> list[Step]:
    """All of them, or in a long recording those that matter most."""
    if len(trace.steps) <= limit:
        return trace.steps
    ranked = sorted(enumerate(trace.steps), key=lambda s: (not trace.fails(s[1]), s[1].difference is None, s[0]))
    return [step for _, step in sorted(ranked[:limit], key=lambda placed: placed[0])]


def text(trace: Trace, paint: Paint) -> Iterator[str]:
    steps = shown_steps(trace, MAX_TERMINAL_ROWS)
    longest = max(1, *(sum(step.sizes) for step in steps))
    legend = "  ".join(
        f"{paint(*_MARKS[state])} {word}"
        for state, word in zip(_MARKS, ("reused", "computed again", "new"), strict=True)
    )
    yield f"{'':>5} {'tools|system|messages':<{RIBBON_WIDTH + 8}} {'waste':<{METER_WIDTH + 2}} {legend}"
    file = None
    for step in steps:
        if step.file != file:
            yield paint(file := step.file, "bold")
        cells = [[(p.state, max(p.size * RIBBON_WIDTH // longest, 1)) for p in section] for section in pieces(step)]
        ribbon = "|".join("".join(paint(_MARKS[s][0] * n, _MARKS[s][1]) for s, n in section) for section in cells)
        padding = " " * (RIBBON_WIDTH + 6 - sum(n for section in cells for _, n in section))
        filled = -(-step.total_lost * METER_WIDTH // (trace.lost or 1))
        meter = f"[{paint('#' * filled, 'red')}{' ' * (METER_WIDTH - filled)}]"
        about = paint("; ".join(filter(None, [move(step), provider_count(step)])), "error" if trace.fails(step) else "")
        yield f"{f'#{step.number}':>5} {ribbon}{padding} {meter} {about}"
        yield from (f"      {line}" for line in _details(trace, step, paint))
    if len(steps) < trace.requests:
        yield f"{len(steps)} requests are shown, breaks first; `--format json` has every break."
    yield from ("", summary(trace))


def _details(trace: Trace, step: Step, paint: Paint) -> Iterator[str]:
    if not (difference := step.difference) or not step.previous:
        return
    if step.move == "breaks":
        label = paint(difference.cause, "error") if trace.fails(step) else f"{difference.cause} (allowed)"
        yield f"{label} in {paint(difference.where)}: {count(step.lost, 'byte')} again, {step.total_lost:,} so far"
    else:
        yield f"{paint('notice', 'warning')}: nearly matches #{step.previous[1]}, but for {paint(difference.where)}"
    yield f"  before: {paint(difference.before)}"
    yield f"  after:  {paint(difference.after)}"
    if owner := step.owner:
        claim = f'{owner.span} says "{shorten(owner.claim, 160)}"' if owner.claim else "it has no KV Cache effect field"
        yield f"  owner:  {paint(owner.package, 'bold')}; {paint(claim)}"


def json(trace: Trace) -> str:
    return dumps(
        {
            "version": 1,
            "requests": trace.requests,
            "skipped": trace.skipped,
            "lost_bytes": trace.lost,
            "breaks": [_record(step) | {"allowed": not trace.fails(step)} for step in trace.breaks],
            "notices": [_record(step) for step in trace.steps if step.difference and step.move != "breaks"],
            "usage": [{"file": s.file, "request": s.number, "provider": s.usage} for s in trace.steps if s.usage],
        }
    )


def _record(step: Step) -> dict[str, Any]:
    assert step.difference and step.previous
    owner = step.owner
    return {
        "file": step.file,
        "request": step.number,
        "previous": step.previous[1],
        "previous_file": step.previous[0],
        "cause": step.difference.cause,
        "where": step.difference.where,
        "before": step.difference.before,
        "after": step.difference.after,
        "lost_bytes": step.lost,
        "total_lost_bytes": step.total_lost,
        "package": owner.package if owner else None,
        "claim": {"path": owner.span.path, "line": owner.span.line, "text": owner.claim}
        if owner and owner.span
        else None,
    }


def html(trace: Trace) -> str:
    steps = shown_steps(trace, MAX_PAGE_ROWS)
    rows = [
        (step, list(zip(SECTIONS, step.sizes, pieces(step), strict=True)), move(step), provider_count(step))
        for step in steps
    ]
    longest = max(1, *(sum(step.sizes) for step in steps))
    return render_page("trace", trace=trace, rows=rows, longest=longest, summary=summary(trace))
