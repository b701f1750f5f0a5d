"""Follows values backwards, within one file, from the parts of a request to the origins that harm its prefix."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from kvdoc.base.encoding import Unreadable
from kvdoc.facts.source import Flow
from kvdoc.read.source.reach import follows_history, loops_around, reaching
from kvdoc.read.source.scopes import Scopes
from kvdoc.read.source.syntax import File, Origin, Sink, spot_of

# These hazards travel in text. The others belong to a list as a whole, whatever its items are.
TEXT_HAZARDS = ("volatile", "flattened")
MAX_STEPS = 100_000
MAX_ORDERED_BINDINGS = 100
EVERY_FIELD = "*"
_TEXT_FIELD = re.compile(r"(?i)text|content|prompt|description|system|instruction|parts")
_LATER_ROLE = re.compile(r"""role["']?\s*[:=]\s*["'](?:user|assistant|tool)["']""")
_DATE_ONLY = re.compile(
    r"today|\.date\(\)|date_naive|DateString|DateOnly|\.year\b|Year\(|(?:slice|substring|substr)\(0, ?10\)"
    r"|\[0?:10\]|split\(.T.\)|%[YFB]|2006-01-02|yyyy|YYYY"
)
_TIME_OF_DAY = re.compile(r"%-?[HIMSXTRc]|15:04|HH|[hH]our|[mM]inute|TimeString")


class Step(NamedTuple):
    node: SgNode
    # The field of this value that is wanted, if not the value itself.
    field: str
    # The step at the call whose function is being searched.
    call: "Step | None"
    previous: "Step | None"
    sink: str


def find_flows(file: File) -> list[Flow]:
    language = file.language
    flows: list[Flow] = []
    scopes = None
    for hazard in dict.fromkeys(origin.hazard for origin in language.origins):
        # Each test is dearer than the one before it, and most files fail the first.
        kinds = [origin for origin in language.origins if origin.hazard == hazard and file.may_match(origin)]
        sinks = [sink for sink in language.sinks if kinds and hazard in sink.hazards and file.may_match(sink)]
        origins = {node: origin for origin in kinds if sinks for node in file.find(origin)}
        starts = [(sink, node) for sink in sinks if origins for node in file.find(sink)]
        if starts:
            scopes = scopes or Scopes(file)
            flows.extend(_Walk(scopes, hazard, origins).run(starts))
    return flows


class _Walk:
    """One breadth-first search for all sinks. No step is taken twice, so recursion ends and paths are shortest."""

    def __init__(self, scopes: Scopes, hazard: str, origins: dict[SgNode, Origin]) -> None:
        self.scopes = scopes
        self.file = scopes.file
        self.nodes = scopes.file.nodes
        self.hazard = hazard
        self.in_text = hazard in TEXT_HAZARDS
        self.origins = origins
        self.budget = MAX_STEPS
        self.crowded: set[tuple[object, str]] = set()
        for node in origins:
            if subject := node.get_match("CHANGED"):
                scopes.note_change(node, subject)

    def run(self, starts: list[tuple[Sink, SgNode]]) -> Iterator[Flow]:
        queue = deque(
            Step(node.get_match("VALUE") or node, "", None, None, sink.name)
            for sink, node in starts
            if not (sink.message and follows_history(self.scopes, node))
        )
        seen: set[tuple[SgNode, str, SgNode | None]] = set()
        while queue and self.origins:
            if self.budget <= 0:
                raise Unreadable(f"is past the limit of {MAX_STEPS:,} steps for following its values")
            step = queue.popleft()
            key = step.node, step.field, step.call.node if step.call else None
            if key in seen:
                continue
            seen.add(key)
            self.budget -= 1
            if origin := self.origins.pop(step.node, None):
                yield self._flow(step, origin)
            else:
                queue.extend(self._sources(step))

    def _flow(self, step: Step, origin: Origin) -> Flow:
        path: list[SgNode] = []
        at: Step | None = step
        while at:
            path.append(at.node)
            at = at.previous
        # A multi-line container says little: the line that matters is the one of the value inside it.
        between = [node for node in path[1:-1] if not node.named_children() or node.kind() in self.nodes.calls]
        columns: dict[int, int] = {}
        for node in (path[0], *between, path[-1]):
            columns.setdefault(*spot_of(node))
        shaping = " ".join(text for node in path if len(text := node.text()) < 200)
        daily = origin.name == "clock" and bool(_DATE_ONLY.search(shaping)) and not _TIME_OF_DAY.search(shaping)
        code = " ".join(step.node.text().split())[:120]
        return Flow(self.hazard, origin.name, step.sink, list(columns.items()), code, daily)

    def _sources(self, step: Step) -> Iterator[Step]:
        """The steps that this one's value is made of."""
        kind = step.node.kind()
        if kind in self.nodes.names:
            yield from self._from_variable(step)
        elif kind in self.nodes.calls:
            yield from self._from_call(step)
        elif fields := self.nodes.members.get(kind):
            yield from self._from_variable(step)
            holder, name = step.node.field(fields[0]), step.node.field(fields[1])
            if holder and name and holder.text() in ("self", "this"):
                yield from self._enter(step, self.scopes.functions.get(name.text(), []))
            elif holder and name:
                yield self._to(step, holder, name.text())
        elif kind in self.nodes.functions:
            yield from (self._to(step, result) for result in self.scopes.results(step.node))
        elif kind in self.nodes.records:
            yield from self._from_record(step)
        elif kind in self.nodes.subscripts and (parts := self.file.children(step.node)):
            named = len(parts) == 2 and parts[1].kind() in self.nodes.strings
            if named or self.in_text or ":" in step.node.text():
                yield self._to(step, parts[0], parts[1].text().strip("'\"") if named else step.field)
            if self.in_text and not named:
                yield from (self._to(step, index, "") for index in parts[1:])
        elif kind not in self.nodes.opaque:
            for inline in (
                re.findall(self.file.language.inline_names, step.node.text()) if kind in self.nodes.strings else ()
            ):
                yield from self._from_variable(step, inline)
            yield from (self._to(step, part) for part in self._parts(step.node))

    def _parts(self, node: SgNode) -> list[SgNode]:
        kind, children = node.kind(), self.file.children(node)
        if kind in self.nodes.branches:
            return [children[at] for at in self.nodes.branches[kind] if at < len(children)]
        if kind in self.nodes.blocks:
            return children[-1:]
        if fields := self.nodes.pairs.get(kind) or self.nodes.loops.get(kind):
            return [value] if (value := node.field(fields[1])) else []
        if (sign := node.field("operator")) and re.fullmatch("[<>]=?|[!=]==?|in|instanceof|!", sign.text()):
            return []
        if sign and sign.text() in ("&&", "and"):
            return children[1:]
        if self.in_text:
            return children
        if kind in self.nodes.comprehensions:
            return [child for child in children if child.kind() in self.nodes.loops]
        return [child for child in children if kind not in self.nodes.lists or child.kind() in self.nodes.spreads]

    def _from_record(self, step: Step) -> Iterator[Step]:
        children = self.file.children(step.node)
        if self.hazard == "volatile" and not step.field and any(_LATER_ROLE.search(c.text()[:40]) for c in children):
            return
        for child in children:
            fields = self.nodes.pairs.get(child.kind())
            key, value = (child.field(fields[0]), child.field(fields[1])) if fields else (child, child)
            name = key.text().strip("'\"") if key else ""
            if child.kind() in self.nodes.spreads:
                yield self._to(step, child)
            elif value and (
                step.field in (name, EVERY_FIELD) or (self.in_text and not step.field and _TEXT_FIELD.search(name))
            ):
                yield self._to(step, value, step.field if step.field == EVERY_FIELD else "")

    def _from_call(self, step: Step) -> Iterator[Step]:
        language, call = self.file.language, self.file.call(step.node)
        if functions := self.scopes.callees(call):
            yield from self._enter(step, functions)
            return
        if re.fullmatch(language.verdicts, call.name):
            return
        if self.hazard == "unordered" and re.fullmatch(language.sorters, call.name):
            return
        carries = re.search(language.text_carriers if self.in_text else language.list_carriers, call.name)
        if call.receiver and (carries or self.in_text):
            yield self._to(step, call.receiver, "")
        for argument in call.arguments if carries else []:
            is_callback = argument.kind() in self.nodes.functions
            if self.in_text or not is_callback:
                yield self._to(step, argument, EVERY_FIELD if self.in_text and not is_callback else "")

    def _enter(self, step: Step, functions: list[SgNode]) -> Iterator[Step]:
        for function in functions:
            for result in self.scopes.results(function):
                yield Step(result, step.field, step, step, step.sink)

    def _from_variable(self, step: Step, name: str = "") -> Iterator[Step]:
        variable = self.scopes.variable(step.node, name)
        known = self.scopes.bindings.get(variable, [])
        if len(known) > MAX_ORDERED_BINDINGS:
            # Going back from each use would take quadratic time, so all the values count, once.
            if (variable, step.field) not in self.crowded:
                self.crowded.add((variable, step.field))
                yield from (self._to(step, binding.value) for binding in known)
            return
        bindings, overwritten, cost = reaching(self.scopes, step.node, known, sorting_clears=self.hazard == "unordered")
        self.budget -= cost
        for binding in bindings:
            if binding.effect == "change":
                if binding.site in self.origins:
                    yield self._to(step, binding.site)
            elif (
                self.in_text
                or binding.effect in ("declare", "assign", "extend")
                or binding.value.kind() in self.nodes.spreads
            ):
                yield self._to(step, binding.value, binding.field or step.field)
            if not self.in_text and binding.effect in ("append", "extend"):
                yield from (self._to(step, items, "") for items in loops_around(self.scopes, binding.site))
        name, function = variable
        if function is not None and not overwritten and self.scopes.is_parameter(variable):
            callers = self.scopes.callers[function]
            # Inside a helper, only the call that led here counts.
            entered = step.call if step.call and step.call.node in callers else None
            for call in [entered.node] if entered else callers:
                if argument := self.scopes.argument(call, function, name):
                    yield Step(argument, step.field, entered.call if entered else None, step, step.sink)
        elif not bindings and step.node.kind() in self.nodes.names:
            # A function passed by name is called for its text.
            yield from self._enter(step, self.scopes.functions.get(name, []))

    @staticmethod
    def _to(step: Step, node: SgNode, field: str | None = None) -> Step:
        return Step(node, step.field if field is None else field, step.call, step, step.sink)
