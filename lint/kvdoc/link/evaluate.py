"""Works out what a node's value is, on demand. What it cannot follow is opaque, never a guess."""

from collections.abc import Sequence
from functools import partial

from kvdoc.facts.code import DEFAULT, KEYWORDS, SELF, SPREAD, SUPER, Node
from kvdoc.link import choices, names, objects, texts
from kvdoc.link.index import Index
from kvdoc.link.library.calls import apply, wrapped
from kvdoc.link.meanings import MEANINGS
from kvdoc.link.reading import Reading
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Arguments,
    Choice,
    Class,
    Closure,
    Frame,
    Items,
    Lazy,
    Namespace,
    Opaque,
    Record,
    Scalar,
    Stack,
    Text,
    Thunk,
    Value,
    is_open,
    once,
)
from kvdoc.link.vocabulary import Vocabulary

MAX_STEPS = 200_000
MAX_CALL_DEPTH = 8
MAX_ROUNDS = 500


class OutOfSteps(Exception):
    pass


class Evaluator:
    def __init__(self, reading: Reading, vocabulary: Vocabulary) -> None:
        self.reading = reading
        self.vocabulary = vocabulary
        self.steps = MAX_STEPS
        # Those whose defaults are being worked out, which may refer to themselves.
        self.open_fields: set[tuple[str, int]] = set()
        self._tops: dict[str, Frame] = {}
        self._frames: dict[tuple[Frame, int], Frame] = {}
        self._indexes: dict[int, Index] = {}
        # The functions whose calls led to the node that is being worked out.
        self._stack: Stack = ()

    def top(self, path: str) -> Frame:
        if path not in self._tops:
            self._tops[path] = Frame(path, self.reading.module(path).top)
        return self._tops[path]

    def index(self, frame: Frame) -> Index:
        if id(frame.body) not in self._indexes:
            self._indexes[id(frame.body)] = Index(frame.body)
        return self._indexes[id(frame.body)]

    def frame_at(self, path: str, route: Sequence[int]) -> Frame:
        frame = self.top(path)
        for function in route:
            frame = self.any_call(frame, function)
        return frame

    def any_call(self, parent: Frame, function: int) -> Frame:
        """A function's frame, with nothing known of its caller."""
        if (parent, function) not in self._frames:
            frame = Frame(parent.path, self.reading.body(parent.path, parent.nodes[function]), parent, function)
            if owner := objects.owner_of(self, parent, function):
                frame.owner, frame.receiver = owner, once(partial(objects.instantiate, self, owner, None))
            self._frames[parent, function] = frame
        return self._frames[parent, function]

    def restart(self) -> None:
        """Gives the next piece of work a budget of its own."""
        self.steps, self._stack = MAX_STEPS, ()

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    def force(self, lazy: Lazy) -> Value:
        if isinstance(lazy, Thunk):
            return self.value(lazy.frame, lazy.at)
        return lazy() if callable(lazy) else lazy

    def value(self, frame: Frame, at: int) -> Value:
        while (known := frame.memo.get(at)) is None and at < frame.first and frame.outer:
            frame = frame.outer
        if known is not None:
            return known
        self.spend(1)
        # A value that is defined by itself finds this.
        frame.memo[at] = UNKNOWN
        node = frame.nodes[at]
        outer, self._stack = self._stack, frame.stack
        value = frame.memo[at] = MEANINGS[node.op](self, frame, node, at) if node.op in MEANINGS else UNKNOWN
        self._stack = outer
        return value

    def text(self, frame: Frame, at: int) -> Text:
        """A hole takes the name by which the source knows the value there."""
        value, node = self.value(frame, at), frame.nodes[at]
        while node.op == "call" and isinstance(value, Opaque):
            callee = frame.nodes[node.args[0]]
            # `name.strip()` and `JSON.stringify(name)` are still the name.
            if not self.vocabulary.operation(callee.name) and not value.receiver:
                break
            is_module = isinstance(value.receiver, Opaque) and value.receiver.foreign
            if callee.op == "member" and not is_module and self.vocabulary.operation(callee.name):
                node = frame.nodes[callee.args[0]]
            elif node.args[1:] and (is_module or callee.op == "name"):
                node = frame.nodes[node.args[1]]
            else:
                break
        return texts.as_text(value, node.name if node.op in ("name", "member", "carried") and node.name != SELF else "")

    def text_of(self, lazy: Lazy) -> Text:
        return self.text(*lazy) if isinstance(lazy, Thunk) else texts.as_text(self.force(lazy))

    def member(self, holder: Value, name: str) -> Value:
        if isinstance(holder, Record):
            found = self.force(holder.fields[name]) if name in holder.fields else None
            if found is None and (cls := objects.class_of(self, holder)):
                found = cls if name == "__class__" else objects.member_of(self, cls, name, holder)
            # A constructor's blank field is set by some method.
            if found is not None and not (holder.partial and holder.type and names.is_blank(found)):
                return found
            if not holder.partial and name != "default":
                return NULL
            if holder.rest and isinstance(holder.rest[-1], Opaque):
                return self.member(holder.rest[-1], name)
        elif isinstance(holder, Namespace):
            return names.resolved(self, names.exported(self, holder, name, set()) or Opaque(name))
        elif isinstance(holder, Class):
            return objects.member_of(self, holder, name, holder) or Opaque(name, holder)
        elif isinstance(holder, Choice):
            return choices.either(self, [self.member(option, name) for option in holder.options])
        elif isinstance(holder, Items) and name == "length" and holder.exact:
            return Scalar(len(holder.entries))
        is_foreign = isinstance(holder, Opaque) and holder.foreign
        if (name == "default" and (is_foreign or not isinstance(holder, Opaque))) or (
            name.lower() == "value" and isinstance(holder, Text)
        ):
            return holder
        return Opaque(name, holder, open=is_open(holder), foreign=is_foreign)

    def arguments(self, frame: Frame, call: Node) -> Arguments:
        arguments = Arguments()
        for key, at in call.pairs[1:]:
            if not key:
                arguments.positional.append(Thunk(frame, at))
            elif key not in (SPREAD, KEYWORDS):
                arguments.keywords[key] = Thunk(frame, at)
            elif isinstance(spread := self.value(frame, at), Items):
                arguments.positional += spread.entries
            elif isinstance(spread, Record):
                arguments.keywords |= spread.fields
                arguments.partial |= spread.partial
            else:
                arguments.partial = True
        return arguments

    def callee(self, frame: Frame, call: Node) -> Value:
        found = self._callee(frame, call)
        if isinstance(found, Closure) and found.owner:
            return choices.either(self, objects.overloads(self, found, len(call.args[1:])))
        return found

    def _callee(self, frame: Frame, call: Node) -> Value:
        node = frame.nodes[call.args[0]]
        if node.op != "member":
            value = self.value(frame, call.args[0])
            is_generic = node.op in ("generic", "index") and isinstance(value, Opaque)
            return (
                value.receiver
                if is_generic and isinstance(value, Opaque) and isinstance(value.receiver, Class | Closure)
                else value
            )
        holder = frame.nodes[node.args[0]]
        if holder.op == "name" and holder.name == SUPER and frame.owner:
            receiver = names.look_up(self, frame, SELF)
            return objects.member_of(self, frame.owner, node.name, receiver, inherited=True) or Opaque(node.name)
        receiver = self.value(frame, node.args[0])
        if isinstance(receiver, Opaque) and (cls := objects.class_of(self, receiver)):
            method = objects.member_of(self, cls, node.name, receiver)
            if isinstance(method, Closure):
                return method
        value = self.value(frame, call.args[0])
        if isinstance(value, Closure | Class) or (isinstance(value, Opaque) and value.receiver is receiver):
            return value
        is_known = isinstance(value, Choice) and any(isinstance(option, Closure) for option in value.options)
        return value if is_known or isinstance(receiver, Namespace) else Opaque(node.name, receiver)

    def call(self, callee: Value, arguments: Arguments, near: str) -> Value:
        """`near` is the file that makes the call."""
        if isinstance(callee, Closure):
            return wrapped(self, callee, arguments, near) or self.invoke(callee, arguments)
        if isinstance(callee, Class):
            return objects.instantiate(self, callee, arguments)
        if isinstance(callee, Choice):
            return choices.either(self, [self.call(option, arguments, near) for option in callee.options])
        return apply(self, callee, arguments, near)

    def enter(self, function: Closure, arguments: Arguments | None) -> Frame | None:
        """None where calls go too deep, as recursion does."""
        place = function.frame.path, function.node.place
        if len(self._stack) >= MAX_CALL_DEPTH or place in self._stack:
            return None
        self.spend(5)
        parent = function.frame
        frame = Frame(parent.path, self.reading.body(parent.path, function.node), parent, function.at)
        frame.receiver, frame.owner, frame.stack = function.receiver, function.owner, (*self._stack, place)
        frame.given = None if arguments is None else _bound(frame, arguments)
        return frame

    def invoke(self, function: Closure, arguments: Arguments | None) -> Value:
        name = function.node.name or "value"
        if (frame := self.enter(function, arguments)) is None:
            return Opaque(name)
        result = self.value(frame, frame.body.result)
        kind = Thunk(frame, frame.body.result_type) if frame.body.result_type else None
        if isinstance(result, Text) and texts.has_words(result.parts):
            return result if result.name else texts.named(result, function.node.name)
        # Text that is all holes and punctuation says no more than the function's name.
        if isinstance(result, Text) and texts.plain(result) is None:
            return Opaque(name, open=texts.has_open_hole(result.parts))
        if isinstance(result, Opaque) and result.type is None and (kind or result is UNKNOWN):
            return Opaque(
                result.name if result.arguments else name, result.receiver, result.arguments, result.open, type=kind
            )
        return result

    def later(self, function: Closure, arguments: Arguments) -> Lazy:
        """A call that is made only if its result is wanted, but as if from here."""
        stack = self._stack

        def result() -> Value:
            outer, self._stack = self._stack, stack
            value = self.invoke(function, arguments)
            self._stack = outer
            return value

        return once(result)

    def receiver_after(self, frame: Frame) -> Value:
        changed = frame.body.names.get(frame.body.receiver)
        return self.value(frame, changed) if changed else self.force(frame.receiver or UNKNOWN)

    def rounds(self, frame: Frame, element: int) -> list[dict[int, Value]] | None:
        """What is known in each round of a loop through a known list."""
        items = self.value(frame, frame.nodes[element].args[0])
        has_position = element + 1 < len(frame.nodes) and frame.nodes[element + 1].op == "position"
        if isinstance(items, Record) and has_position and items.fields:
            pairs = [(texts.literal(key), value) for key, value in items.fields.items()]
            return [{element: self.force(value), element + 1: key} for key, value in pairs[:MAX_ROUNDS]]
        if not isinstance(items, Items) or len(items.entries) > MAX_ROUNDS or not (items.entries or items.exact):
            return None
        rounds = [{element: self.force(entry)} for entry in items.entries]
        if has_position and items.exact:
            for position, known in enumerate(rounds):
                known[element + 1] = Scalar(position)
        return rounds


def _bound(frame: Frame, arguments: Arguments) -> dict[int, Lazy]:
    given: dict[int, Lazy] = {}
    positional, keywords = list(arguments.positional), dict(arguments.keywords)
    for at in frame.body.parameters:
        node = frame.nodes[at]
        if node.name.startswith("**"):
            given[at] = Record(keywords, partial=arguments.partial)
        elif node.name.startswith("*"):
            given[at], positional = Items(positional, not arguments.partial), []
        elif positional:
            given[at] = positional.pop(0)
        elif node.name in keywords:
            given[at] = keywords.pop(node.name)
        elif not arguments.partial:
            given[at] = Thunk(frame, node.under(DEFAULT)) if node.under(DEFAULT) else NULL
    return given
