"""Says where a flow starts, and the lines that it passes on its way."""

from typing import TYPE_CHECKING

from kvdoc.base.model import Span
from kvdoc.facts.code import Node
from kvdoc.facts.linked import Flow, Hazard
from kvdoc.link.flows.steps import Step
from kvdoc.link.sites import span_of
from kvdoc.link.values import Frame

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

LONGEST_CODE = 120
LONGEST_SHAPING = 200
# A container of several lines says little: the line that matters is that of the value inside it.
_TELLING = ("call", "member", "parameter", "join", "operator")


def flow_from(walk: "Walk", step: Step, hazard: Hazard, origin: str) -> Flow:
    placed = [one for one in step.trail() if one.node.line]
    between = [one for one in placed[1:-1] if _is_telling(one.node)]
    spans: dict[tuple[str, int], Span] = {}
    for one in [placed[0], *between, placed[-1]]:
        spans.setdefault((one.frame.path, one.node.line), span_of(one.frame, one.node))
    sources = [source_of(walk, one.frame, one.node) for one in placed]
    shaping = " ".join(text for text in sources if len(text) < LONGEST_SHAPING)
    is_daily = origin == "clock" and walk.words.date_only(shaping) and not walk.words.time_of_day(shaping)
    code = " ".join(sources[0].split())[:LONGEST_CODE]
    return Flow(hazard, origin, step.aim.sink, list(spans.values()), code, is_daily)


def _is_telling(node: Node) -> bool:
    return node.op == "function" or (node.op in _TELLING and node.end_line - node.line < 2)


def source_of(walk: "Walk", frame: Frame, node: Node) -> str:
    lines = walk.lines(frame.path)[node.line - 1 : node.end_line]
    if not lines:
        return ""
    lines[-1] = lines[-1][: node.end_column - 1]
    lines[0] = lines[0][node.column - 1 :]
    return "\n".join(lines)
