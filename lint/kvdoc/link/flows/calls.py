"""Follows a value into the functions that give it, and out to the callers that pass it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import ABSENT, CONSTRUCTOR, DEFAULT, KEYWORDS, RECEIVER, SELF, SPREAD, Node, last_name, spelled
from kvdoc.facts.linked import TOOL_LIST
from kvdoc.facts.slots import slot_name
from kvdoc.link import callers, objects
from kvdoc.link.flows import history, origins
from kvdoc.link.flows.steps import ANY, HISTORY, ORDER, Step
from kvdoc.link.flows.trail import source_of
from kvdoc.link.values import Arguments, Choice, Class, Closure, Frame, Opaque, Record, Thunk

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

MAX_DEPTH = 7
MAX_CALLERS = 12
# A method of an unknown class is found by its name, where that is long and few functions have it.
MAX_NAMESAKES = 2
MAX_NAMESAKE_FILES = 25
_COMPOUND = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]")
_CARRYING = ("keep", "new", "join", "format", "printf", "replace", "render", "template", "extend", "merge", "dedent")


class Calls:
    def __init__(self, walk: "Walk") -> None:
        self._walk = walk
        self._evaluator = walk.evaluator
        self._frames: dict[tuple[Frame, int], list[Frame]] = {}
        self._depths: dict[Frame, int] = {}
        self._callers: dict[int, list[Frame]] = {}
        self._namesakes: dict[tuple[str, str], list[Closure]] = {}
        self._replacers: set[Frame] = set()
        # The list that each callback is mapped over.
        self.mapped: dict[Frame, Thunk] = {}

    def is_replacer(self, frame: Frame) -> bool:
        return frame in self._replacers

    def result(self, step: Step) -> Iterator[Step]:
        words, name = self._walk.words, last_name(step.frame.nodes, step.at)
        if words.verdicts(name) and step.frame.nodes[step.node.args[0]].op == "member" and name not in ("all", "All"):
            return
        if self._sorts(step.frame, step.at):
            step = self._sorted(step, step.node)
        callee = self._evaluator.callee(step.frame, step.node)
        if self.is_replacer(step.frame) and step.frame.nodes[step.node.args[0]].op == "index":
            # It calls only the entries of a table that its template names.
            yield step.to(step.node.args[0])
        elif isinstance(callee, Class):
            yield from self._constructed(step, callee)
        elif frames := self._entered(step.frame, step.at):
            yield from (step.to(frame.body.result, frame=frame) for frame in frames)
        else:
            yield from self._from_library(step, name)

    def called(self, step: Step, function: int) -> Iterator[Step]:
        """For a function that something else will call."""
        spelling = spelled(step.frame.nodes, function)
        for origin in self._walk.words.origins:
            if origin.hazard == "volatile" and "volatile" in step.aim.hazards and origin.call and origin.call(spelling):
                self._walk.report(step, "volatile", origin.name)
                return
        yield step.to(function)

    def effect(self, step: Step) -> Iterator[Step]:
        old, at, guard = step.node.args
        nodes = step.frame.nodes
        call, name = nodes[at], last_name(nodes, at)
        if self._sorts(step.frame, at):
            yield step.to(old, self._sorted(step.to(at), call).aim)
            return
        yield step.to(old)
        is_receiver = step.node.name == RECEIVER
        operation = self._evaluator.vocabulary.operation(name)
        if is_receiver and step.aim.is_history and not step.aim.fields and self._drops_head(step.frame, at, guard):
            self._walk.report(step.to(at), "window")
        elif operation and (is_receiver or (step.node.name == "0" and operation in ("print", "append-line", "merge"))):
            if operation == "print" and origins.starts_at(self._walk, step.to(at)):
                return
            # In `text.append(a).append(b)`, each call adds something.
            while nodes[at].op == "call":
                yield from self.added(step.to(at), nodes[at])
                at = nodes[nodes[at].args[0]].args[0] if nodes[nodes[at].args[0]].op == "member" else ABSENT
        elif not is_receiver and (step.aim.is_history or step.node.keys or step.aim.sink == TOOL_LIST):
            for frame in self._entered(step.frame, at):
                for parameter, given in (frame.given or {}).items():
                    if given == Thunk(step.frame, old):
                        yield step.to(at).to(frame.body.last_value(frame.nodes[parameter].name), frame=frame)

    def added(self, step: Step, call: Node) -> Iterator[Step]:
        """What a call puts into a list, a map or a text."""
        aim, name = step.aim, last_name(step.frame.nodes, call.args[0])
        operation = self._evaluator.vocabulary.operation(name)
        for key, at in call.pairs[1:]:
            if operation in ("extend", "merge") or key == SPREAD:
                yield step.to(at, aim.gone_through())
            elif operation not in ("append", "append-line", "print", "prepend", "insert", "set"):
                return
            elif not aim.fields:
                yield from self._walk.entry(step, at)
            elif aim.fields[0] == ANY:
                yield step.to(at, aim.inside())

    def arguments_for(self, step: Step) -> Iterator[Step]:
        frame = step.frame
        if listed := self.mapped.get(frame):
            if frame.body.parameters[0] == step.at:
                yield step.to(listed.at, step.aim.within(ANY), listed.frame)
        elif frame.given is not None:
            yield from self._given(step, frame, step.leaps)
        else:
            yield step.to(step.node.under(DEFAULT))
            for called in self._called_frames(frame):
                yield from self._given(step, called, step.leaps + 1)

    def _given(self, step: Step, frame: Frame, leaps: int) -> Iterator[Step]:
        given = (frame.given or {}).get(step.at)
        aim = step.aim
        if isinstance(given, Record) and aim.fields:
            given, aim = given.fields.get(aim.fields[0]), aim.inside()
        if isinstance(given, Thunk):
            yield Step(given.frame, given.at, aim, step, leaps)

    def _called_frames(self, frame: Frame) -> list[Frame]:
        if id(frame.body) not in self._callers:
            found = self._callers[id(frame.body)] = []
            name = callers.name_of(self._evaluator, frame)
            for caller, at in callers.calls_named(self._evaluator, frame.path, name) if name else ():
                entered = callers.entered(self._evaluator, caller, caller.nodes[at], frame)
                found += [entered] if entered else [one for one in self._entered(caller, at) if one.body is frame.body]
                if len(found) >= MAX_CALLERS:
                    break
        return self._callers[id(frame.body)]

    def _entered(self, frame: Frame, at: int) -> list[Frame]:
        """The frames of the project's functions that a call may run."""
        if (frame, at) not in self._frames:
            call, depth = frame.nodes[at], self._depths.get(frame, 0) + 1
            functions = self._functions(frame, call) if depth <= MAX_DEPTH else []
            entered = [self._evaluator.enter(one, self._evaluator.arguments(frame, call)) for one in functions]
            self._frames[frame, at] = [one for one in entered if one and one.body is not frame.body]
            self._depths.update(dict.fromkeys(self._frames[frame, at], depth))
        return self._frames[frame, at]

    def _functions(self, frame: Frame, call: Node) -> list[Closure]:
        callee = self._evaluator.callee(frame, call)
        found = [
            one for one in (callee.options if isinstance(callee, Choice) else [callee]) if isinstance(one, Closure)
        ]
        if any(self._evaluator.reading.body(one.frame.path, one.node).result for one in found):
            return found
        node = frame.nodes[call.args[0]]
        is_foreign = isinstance(callee, Opaque) and callee.foreign
        if node.op != "member" or is_foreign or self._evaluator.vocabulary.operation(node.name) in _CARRYING:
            return found
        return found or self._by_name(frame.path, node.name)

    def _by_name(self, near: str, name: str) -> list[Closure]:
        reading = self._evaluator.reading
        key = reading.owner(near), name
        if key not in self._namesakes:
            paths = reading.mentions(near, name) if _COMPOUND.search(name) else []
            definition = rf"(?:\b(?:def|fn)|^func \(.*\)|^\s+(?:[\w<>?]+ )*) ?\b{re.escape(name)}(?:<.*>)?\(.*[{{:(,]$"
            paths = [path for path in paths[:MAX_NAMESAKE_FILES] if reading.lines_matching(path, name, definition)]
            found = []
            for top in map(self._evaluator.top, paths if len(paths) <= MAX_NAMESAKES else []):
                for at, node in enumerate(top.nodes):
                    if (
                        node.op == "function"
                        and node.name == name
                        and (owner := objects.owner_of(self._evaluator, top, at))
                    ):
                        found.append(Closure(top, at, Opaque(SELF, type=owner), owner))
            self._namesakes[key] = found if len(found) <= MAX_NAMESAKES else []
        return self._namesakes[key]

    def _constructed(self, step: Step, cls: Class) -> Iterator[Step]:
        evaluator, aim = self._evaluator, step.aim
        arguments = evaluator.arguments(step.frame, step.node)
        found = objects.find_member(evaluator, cls, CONSTRUCTOR) if aim.fields else None
        if found and (frame := evaluator.enter(Closure(found[0].frame, found[1], Opaque(SELF), found[0]), arguments)):
            yield step.to(frame.body.last_value(frame.body.receiver), frame=frame)
        else:
            by_position = dict(zip(objects.fields_of(evaluator, cls), arguments.positional, strict=False))
            yield from self._by_keyword(step, Arguments(keywords=by_position | arguments.keywords))

    def _by_keyword(self, step: Step, arguments: Arguments) -> Iterator[Step]:
        aim = step.aim
        wanted = [slot_name(aim.fields[0])] if aim.fields else []
        if aim.is_text and not aim.fields:
            wanted = self._evaluator.vocabulary.text_slots
        for key, given in arguments.keywords.items():
            if slot_name(key) in wanted and isinstance(given, Thunk):
                yield step.to(given.at, aim.inside(), given.frame)

    def _from_library(self, step: Step, name: str) -> Iterator[Step]:
        call, nodes, aim, words = step.node, step.frame.nodes, step.aim, self._walk.words
        callee, operation = nodes[call.args[0]], self._evaluator.vocabulary.operation(name)
        receiver = callee.args[0] if callee.op == "member" else ABSENT
        if words.iterators(name) and not aim.fields:
            aim = aim.gone_through()
        if operation == "map" and receiver and call.args[1:]:
            yield from self._mapped(step, receiver, call.args[1])
            return
        if operation == "get" or name in ("find", "at", "pop", "first", "last"):
            key = nodes[call.args[1]] if call.args[1:] else nodes[ABSENT]
            yield step.to(receiver, aim.within(key.name if key.op == "text" else ANY))
            return
        # `join` makes text of a list, and `split` a list of text.
        if operation == "join" or name.startswith("split"):
            aim = aim.whole().without(HISTORY)
        yield step.to(receiver, aim)
        yield from self._by_keyword(step, self._evaluator.arguments(step.frame, call))
        is_text = aim.is_text and not aim.is_history
        if (
            operation in _CARRYING
            or (words.text_carriers if is_text else words.list_carriers)(name)
            or words.sorters(name)
        ):
            yield from self._carried(step._replace(aim=aim), name)
        elif operation == "content" and aim.is_text and not aim.fields and (name[:1].isupper() or receiver):
            yield from (step.to(at, aim.without(HISTORY)) for at in call.all_under("")[1:])

    def _carried(self, step: Step, name: str) -> Iterator[Step]:
        call, nodes = step.node, step.frame.nodes
        for position, (key, at) in enumerate(call.pairs[1:]):
            if nodes[at].op == "function" and "replace" in name.lower():
                frame = self._evaluator.any_call(step.frame, at)
                self._replacers.add(frame)
                yield step.to(frame.body.result, frame=frame)
            elif name == "append" and position and key != SPREAD:
                is_element = step.aim.fields[:1] == (ANY,)
                yield from [step.to(at, step.aim.inside())] if is_element else self._walk.entry(step, at)
            elif self._walk.words.serializers(name) or key == KEYWORDS:
                yield step.to(at, step.aim.whole().without(ORDER).within(ANY))
            elif nodes[at].op != "function" and key != "key":
                yield step.to(at)

    def _mapped(self, step: Step, listed: int, callback: int) -> Iterator[Step]:
        aim = step.aim
        if not aim.fields:
            yield step.to(listed, aim.only(ORDER | HISTORY).gone_through())
        function = self._evaluator.value(step.frame, callback)
        if not isinstance(function, Closure):
            return
        if (step.frame, callback) not in self._frames:
            entered = self._evaluator.enter(function, Arguments(partial=True))
            depth = self._depths.get(step.frame, 0) + 1
            self._frames[step.frame, callback] = [entered] if entered and depth <= MAX_DEPTH else []
            self._depths.update(dict.fromkeys(self._frames[step.frame, callback], depth))
        for frame in self._frames[step.frame, callback]:
            self.mapped[frame] = Thunk(step.frame, listed)
            if aim.fields[:1] == (ANY,):
                yield step.to(frame.body.result, aim.inside(), frame)
            elif not aim.fields:
                yield from self._walk.entry(step, frame.body.result, frame)
                if last_name(step.frame.nodes, step.at).startswith("flat"):
                    yield step.to(frame.body.result, aim.gone_through(), frame)

    def _sorts(self, frame: Frame, call: int) -> bool:
        """Go names the package, as in `sort.Slice`."""
        return self._walk.words.sorters(".".join(spelled(frame.nodes, frame.nodes[call].args[0]).split(".")[-2:]))

    def _sorted(self, step: Step, call: Node) -> Step:
        keys = [step.frame.nodes[at] for at in call.args[1:] if step.frame.nodes[at].op == "function"]
        is_by_usage = any(self._walk.words.usage(source_of(self._walk, step.frame, key)) for key in keys)
        if is_by_usage and step.aim.sink == TOOL_LIST and not step.aim.fields:
            self._walk.report(step, "unordered", "a sort by usage")
        return step._replace(aim=step.aim.without(ORDER))

    def _drops_head(self, frame: Frame, at: int, guard: int) -> bool:
        nodes = frame.nodes
        first = nodes[nodes[at].args[1]].name if nodes[at].args[1:] else "?"
        is_bounded = any(
            node.name in (">", ">=", "<", "<=") and nodes[node.args[-1]].name not in ("0", "1")
            for node in (nodes[one] for one in history.parts_of(nodes, guard))
            if node.op == "operator"
        )
        return is_bounded and self._walk.words.head_droppers(f"{last_name(nodes, at)}({first}")
