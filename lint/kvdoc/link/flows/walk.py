"""Searches breadth first from a sink, so that no step is taken twice and each path is a shortest one."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache

from kvdoc.facts.code import COMPUTED, SPREAD, is_name, spelled
from kvdoc.facts.linked import REQUEST, SYSTEM_PROMPT, TOOL_LIST, Flow, Hazard
from kvdoc.facts.slots import defined, slot_name
from kvdoc.link import texts
from kvdoc.link.evaluate import Evaluator
from kvdoc.link.flows import calls, edits, history, origins, variables
from kvdoc.link.flows.steps import ANY, ORDER, Aim, Step
from kvdoc.link.flows.trail import flow_from
from kvdoc.link.flows.words import FlowWords
from kvdoc.link.prose import prose
from kvdoc.link.sites import span_of
from kvdoc.link.values import Frame, Namespace

# For one sink. A value that is further away is seldom seen to reach it for sure.
MAX_STEPS = 4000
MAX_LEAPS = 4
MAX_LEAPS_IN_TEXT = 2
# Where a record that stands for a whole request keeps each part.
_REQUEST_FIELDS = {REQUEST: ("messages", "contents", "input"), TOOL_LIST: ("tools",), SYSTEM_PROMPT: ("system",)}


class Walk:
    def __init__(self, evaluator: Evaluator, words: FlowWords, flows: list[Flow]) -> None:
        self.evaluator = evaluator
        self.words = words
        self._flows = flows
        self._seen: set[tuple[Frame, int, Aim]] = set()
        self.lines = cache(lambda path: evaluator.reading.text(path).split("\n"))
        self.calls = calls.Calls(self)
        self.variables = variables.Variables(self)
        self.edits = edits.Edits(self)

    def run(self, first: list[Step]) -> bool:
        """Whether it came to an end within its steps."""
        queue = deque(first)
        for _ in range(MAX_STEPS):
            if not queue:
                break
            for step in self._take(queue.popleft()):
                key = step.frame, step.at, step.aim
                limit = MAX_LEAPS_IN_TEXT if "volatile" in step.aim.hazards else MAX_LEAPS
                if step.at and step.aim.hazards and step.leaps <= limit and key not in self._seen:
                    self._seen.add(key)
                    queue.append(step)
        return not queue

    def report(self, step: Step, hazard: Hazard, origin: str = "", declared: Step | None = None) -> None:
        flow = flow_from(self, step, hazard, origin)
        if declared and declared.node.line:
            flow.declared = span_of(declared.frame, declared.node)
        self._flows.append(flow)

    def _take(self, step: Step) -> Iterable[Step]:
        if origins.starts_at(self, step):
            return ()
        if step.aim.is_history:
            self.edits.check(step)
        follow = getattr(self, f"_{step.node.op}", None)
        return follow(step) if follow else ()

    def _name(self, step: Step) -> Iterable[Step]:
        return map(step.to, step.node.args) if step.node.args else self.variables.outer(step)

    def _assign(self, step: Step) -> Iterator[Step]:
        yield step.to(step.node.args[0])
        yield from self.variables.added_elsewhere(step)

    _constant = _assign
    _carried = _name

    def _typed(self, step: Step) -> Iterator[Step]:
        yield step.to(step.node.args[0])

    _slice = _typed

    def _parameter(self, step: Step) -> Iterable[Step]:
        return self.calls.arguments_for(step)

    def _field(self, step: Step) -> Iterable[Step]:
        return self.variables.default_of(step)

    def _call(self, step: Step) -> Iterable[Step]:
        return self.calls.result(step)

    def _effect(self, step: Step) -> Iterable[Step]:
        return self.calls.effect(step)

    def _function(self, step: Step) -> Iterator[Step]:
        """A callback stands for its result, and a hook also for the history that it is given."""
        frame = self.evaluator.any_call(step.frame, step.at)
        yield step.to(frame.body.result, frame=frame)
        if step.aim.is_history and not step.aim.fields and frame.body.parameters:
            for parameter in frame.body.parameters:
                last = frame.body.last_value(frame.nodes[parameter].name)
                yield step.to(last, step.aim.within("messages"), frame)

    def _choice(self, step: Step) -> Iterable[Step]:
        return map(step.to, step.node.args[1:])

    def _join(self, step: Step) -> Iterator[Step]:
        if step.aim.is_text and step.aim.fields in ((), (ANY,)):
            aim = step.aim.whole().for_a_piece()
            yield from (step.to(at, aim) for at in step.node.args)

    def _operator(self, step: Step) -> Iterator[Step]:
        sign, operands = step.node.name, step.node.args
        if sign == "and":
            yield step.to(operands[-1])
        elif sign in ("+", "or", "|") or (step.aim.is_text and sign in ("%", "-", "*", "/", "//")):
            yield from map(step.to, operands)

    def _member(self, step: Step) -> Iterator[Step]:
        node, holder = step.node, step.node.args[0]
        if self.words.measures(node.name):
            return
        value = self.evaluator.value(step.frame, holder)
        if isinstance(value, Namespace):
            yield from self.variables.exported(step, value)
            return
        yield step.to(holder, step.aim.within(node.name))
        yield from self.variables.written(step, value)

    def _index(self, step: Step) -> Iterator[Step]:
        holder, key = step.node.args
        known = step.frame.nodes[defined(step.frame.nodes, key)]
        yield step.to(holder, step.aim.within(known.name if known.op in ("text", "scalar") else ANY))
        if step.aim.is_text and known.op not in ("text", "scalar"):
            yield step.to(key, step.aim.whole().without(ORDER))

    def _element(self, step: Step) -> Iterator[Step]:
        yield step.to(step.node.args[0], step.aim.within(ANY))

    def _loop(self, step: Step) -> Iterator[Step]:
        element, before, after = step.node.args
        yield step.to(before)
        yield step.to(after)
        if not step.aim.fields:
            aim = step.aim.only(history.passed_on(self, step.frame, after)).gone_through()
            yield step.to(element).to(step.frame.nodes[element].args[0], aim)

    def _put(self, step: Step) -> Iterator[Step]:
        old, value, key, _ = step.node.args
        name, fields = step.node.name or ANY, step.aim.fields
        is_wanted = bool(fields) and _is_same(fields[0], name)
        if is_wanted:
            yield step.to(value, step.aim.inside())
        elif not fields and step.aim.is_text and not step.aim.is_history and (key or self._holds_text(name)):
            yield step.to(value)
        # A field that is set for sure hides its earlier value.
        if not is_wanted or ANY in (name, fields[0]) or step.node.args[3]:
            yield step.to(old)

    def _list(self, step: Step) -> Iterator[Step]:
        node, aim = step.node, step.aim
        entries = node.pairs
        if aim.sink == SYSTEM_PROMPT:
            entries = self._up_to_breakpoint(step, entries)
        for position, (key, at) in enumerate(entries):
            if key == SPREAD:
                yield step.to(at, aim.gone_through())
            elif not aim.fields:
                yield from self.entry(step, at)
            elif aim.fields[0] in (ANY, str(position)):
                yield step.to(at, aim.inside())

    def entry(self, step: Step, at: int, frame: Frame | None = None) -> Iterator[Step]:
        """One entry of a list, where the whole list is wanted."""
        if step.aim.is_history:
            self.edits.check_names(step.to(at, frame=frame))
        if step.aim.is_text:
            yield step.to(at, step.aim.for_a_piece(), frame)

    def _up_to_breakpoint(self, step: Step, entries: list[tuple[str, int]]) -> list[tuple[str, int]]:
        nodes = step.frame.nodes
        marked = [
            n for n, (_, at) in enumerate(entries) if any(map(self.words.breakpoints, nodes[defined(nodes, at)].keys))
        ]
        return entries[: marked[-1] + 1] if marked else entries

    def _record(self, step: Step) -> Iterator[Step]:
        aim, nodes = step.aim, step.frame.nodes
        # An adapter picks the system messages out of a list, and no other.
        roles = [at for key, at in step.node.pairs if slot_name(key) == "role"]
        if aim.sink == SYSTEM_PROMPT and roles and spelled(nodes, roles[0]) in ('"user"', '"assistant"', '"tool"'):
            return
        for key, at in step.node.pairs:
            if key == SPREAD:
                yield step.to(at)
            elif key == COMPUTED and aim.fields:
                yield step.to(nodes[at].args[1], aim.inside())
            elif not is_name(key):
                continue
            elif not aim.fields:
                # Nothing goes through a request, so a record that is gone through is none.
                is_part = slot_name(key) in _REQUEST_FIELDS.get(aim.sink, ()) and not aim.iterated
                if is_part or (aim.is_text and self._holds_text(key)):
                    yield step.to(at)
            elif slot_name(key) == slot_name(aim.fields[0]) or (aim.fields[0] == ANY and self._may_pick(step, key)):
                yield step.to(at, aim.inside())

    def _holds_text(self, key: str) -> bool:
        return slot_name(key) in self.evaluator.vocabulary.text_slots

    def _may_pick(self, step: Step, key: str) -> bool:
        """A table of slots fills only those that the template has."""
        trail = step.trail()
        if not step.aim.is_text or not any(self.calls.is_replacer(one.frame) for one in trail):
            return True
        text = prose(self.evaluator, self.evaluator.value(trail[-2].frame, trail[-2].at))
        return any(key in literal.text for literal in texts.literals_of(text.parts))


def _is_same(wanted: str, name: str) -> bool:
    return ANY in (wanted, name) or slot_name(wanted) == slot_name(name)
