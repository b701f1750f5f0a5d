"""A trace for a terminal, and as JSON."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from kvdoc.base.prose import count, shorten
from kvdoc.report.json import dumps
from kvdoc.report.terminal import Paint
from kvdoc.trace.owners import Owner
from kvdoc.trace.result import Trace, Verdict

RIBBON_WIDTH = 42
METER_WIDTH = 10
MAX_TERMINAL_ROWS = 200
MAX_SHARES = 12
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


class Band(NamedTuple):
    state: str
    size: int


def pieces(step: Verdict) -> list[list[Band]]:
    """Each section, cut where its reused, recomputed and new bytes meet."""
    edges = [0, *accumulate(step.sizes)]
    bands = {"reused": (0, step.reused), "lost": (step.reused, step.reused + step.lost)}
    bands["new"] = (bands["lost"][1], edges[-1])
    return [
        [Band(state, size) for state, (a, b) in bands.items() if (size := min(b, stop) - max(a, start)) > 0]
        for start, stop in pairwise(edges)
    ]


def move(step: Verdict) -> str:
    return _MOVES[step.move].format(previous(step))


def previous(step: Verdict) -> str:
    file, number = step.previous or ("", 0)
    return f"#{number}" if file == step.file else f"{file} #{number}"


def notice(step: Verdict) -> str:
    assert step.difference
    if step.difference.cause == "expired":
        return f"the entry of {previous(step)} expired in {step.difference.where}"
    return f"nearly matches {previous(step)}, but for {step.difference.where}"


def name_of(owner: Owner) -> str:
    return "the root package" if owner.package == "." else owner.package or "none"


def claim(owner: Owner) -> str:
    if owner.package is None:
        return owner.reason or ""
    return f'{owner.span} says "{shorten(owner.claim, 160)}"' if owner.claim else "it has no KV Cache effect field"


def provider_count(step: Verdict) -> str:
    if step.usage is None or step.usage.cached_tokens is None:
        return ""
    total = "" if step.usage.input_tokens is None else f" of {step.usage.input_tokens:,}"
    return f"provider: {step.usage.cached_tokens:,}{total} tokens cached"


def summary(trace: Trace) -> str:
    breaks, lost = trace.breaks, trace.lost
    text = f"{count(trace.requests, 'request')}, {count(len(breaks), 'break')}"
    if allowed := sum(not trace.fails(step) for step in breaks):
        text += f" ({allowed} allowed)"
    if notices := trace.notices:
        text += f", {count(len(notices), 'notice')}"
    if breaks:
        text += f"; {count(lost, 'byte')} computed again (an estimated {count(trace.lost_tokens, 'token')})"
    sentences = [text]
    if trace.unpaired:
        sentences.append(
            f"{count(trace.unpaired, 'request')} stayed unpaired, with a history that is not in the recording"
        )
    if trace.skipped:
        failed = f", of which {trace.failed:,} failed" if trace.failed else ""
        sentences.append(f"Skipped {count(trace.skipped, 'other call')}{failed}")
    return ". ".join(sentences) + "."


def shown_steps(trace: Trace, limit: int) -> list[Verdict]:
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
        yield f"{len(steps)} requests are shown, chosen for their breaks; `--format json` has every break."
    yield from _shares(trace, paint)
    yield from ("", summary(trace))


def _details(trace: Trace, step: Verdict, paint: Paint) -> Iterator[str]:
    if not (difference := step.difference) or not step.previous:
        return
    if step.move == "breaks":
        label = paint(difference.cause, "error") if trace.fails(step) else f"{difference.cause} (allowed)"
        yield f"{label} in {paint(difference.where)}: {count(step.lost, 'byte')} again, {step.total_lost:,} so far"
    else:
        yield f"{paint('notice', 'warning')}: {paint(notice(step))}"
    if step.advice:
        yield f"  {step.advice}"
        return
    yield f"  before: {paint(difference.before)}"
    yield f"  after:  {paint(difference.after)}"
    if owner := step.owner:
        yield f"  owner:  {paint(name_of(owner), 'bold')}; {paint(claim(owner))}"
    if step.caveat:
        yield f"  {step.caveat}"


def _shares(trace: Trace, paint: Paint) -> Iterator[str]:
    if trace.shares:
        yield from ("", "Whose tools and system prompt these are:")
    for one in trace.shares[:MAX_SHARES]:
        yield f"  {one.share:>6.1%}  {paint(name_of(one.owner), 'bold')}; {paint(claim(one.owner))}"
    if more := trace.shares[MAX_SHARES:]:
        yield f"  {sum(one.share for one in more):>6.1%}  {len(more)} more"


def json(trace: Trace) -> str:
    counted = [step for step in trace.steps if step.usage and step.usage.cached_tokens is not None]
    return dumps(
        {
            "version": 1,
            "requests": trace.requests,
            "skipped": trace.skipped,
            "failed": trace.failed,
            "unpaired": trace.unpaired,
            "lost_bytes": trace.lost,
            "lost_tokens": trace.lost_tokens,
            "breaks": [_record(step) | {"allowed": not trace.fails(step)} for step in trace.breaks],
            "notices": list(map(_record, trace.notices)),
            "shares": [{"share": round(one.share, 4)} | _owner(one.owner) for one in trace.shares],
            "usage": [
                {"file": s.file, "request": s.number, "provider": s.usage, "expected": s.expected} for s in counted
            ],
        }
    )


def _record(step: Verdict) -> dict[str, Any]:
    assert step.difference and step.previous and step.owner
    return {
        "file": step.file,
        "request": step.number,
        "previous": step.previous[1],
        "previous_file": step.previous[0],
        "cause": step.difference.cause,
        "where": step.difference.where,
        "before": step.difference.before,
        "after": step.difference.after,
        "help": step.advice or step.caveat or None,
        "lost_bytes": step.lost,
        "lost_tokens": step.lost_tokens,
        "total_lost_bytes": step.total_lost,
    } | _owner(step.owner)


def _owner(owner: Owner) -> dict[str, Any]:
    said = {"path": owner.span.path, "line": owner.span.line, "text": owner.claim} if owner.span else None
    return {"package": owner.package, "claim": said, "no_owner": owner.reason}
