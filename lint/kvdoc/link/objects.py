"""Classes: their members, their bases, and what a constructor leaves in an instance."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import BASE, CONSTRUCTOR, DECORATOR, DEFAULT, TYPE, Node, last_name
from kvdoc.facts.languages import language_of
from kvdoc.link import texts
from kvdoc.link.values import Arguments, Choice, Class, Closure, Frame, Lazy, Opaque, Record, Text, Thunk, Value

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

MAX_BASES = 12
MAX_TYPE_STEPS = 8
_GETTERS = ("property", "cached_property")


def _under(evaluator: "Evaluator", cls: Class, key: str) -> list[int]:
    return evaluator.index(cls.frame).members(cls.at).get(key, [])


def lineage(evaluator: "Evaluator", start: Class, wanted: str = "") -> Iterator[Class]:
    """A class, its extensions, then its bases. Other files are searched only for those that have the word `wanted`."""
    pending = [start]
    seen: set[tuple[str, int, str]] = set()
    while pending and len(seen) < MAX_BASES * 8:
        cls = pending.pop(0)
        if (key := (cls.frame.path, cls.node.place, cls.node.op)) in seen:
            continue
        seen.add(key)
        yield cls
        relatives = [cls.node.under(TYPE)] if cls.node.op == "extension" else []
        if cls.node.op == "class" or cls is start:
            pending[:0] = _extensions(evaluator, cls, wanted)
        for at in [*relatives, *_under(evaluator, cls, BASE)]:
            if base := as_class(evaluator, evaluator.value(cls.frame, at)):
                pending.append(base)


def _extensions(evaluator: "Evaluator", cls: Class, wanted: str) -> list[Class]:
    path, name, language = cls.frame.path, cls.node.name, language_of(cls.frame.path)
    if not language or not language.open_classes or not name:
        return []
    found = _extensions_in(evaluator, path, name)
    # Where classes are declared whole, one that has parts says so in each.
    is_whole = bool(language.declares_classes) and not found
    if not wanted or is_whole or any(_under(evaluator, one, wanted) for one in [cls, *found]):
        return found
    reading = evaluator.reading
    near = set(reading.code_in(path, path.rpartition("/")[0] or ".")) if language.scope == "folder" else None
    search = reading.declarers if language.declares_classes else reading.mentions
    for other in sorted(set(search(path, name)).intersection(reading.mentions(path, wanted))):
        if other != path and (near is None or other in near) and language_of(other) is language:
            found += _extensions_in(evaluator, other, name)
    return found


def _extensions_in(evaluator: "Evaluator", path: str, name: str) -> list[Class]:
    top = evaluator.top(path)
    return [Class(top, at) for at in evaluator.index(top).extensions.get(name, [])]


def find_member(evaluator: "Evaluator", cls: Class, name: str, *, inherited: bool = False) -> tuple[Class, int] | None:
    for holder in lineage(evaluator, cls, name):
        if (found := _under(evaluator, holder, name)) and not (inherited and holder is cls):
            return holder, found[0]
    return None


def member_of(
    evaluator: "Evaluator", cls: Class, name: str, receiver: Value, *, inherited: bool = False
) -> Value | None:
    if not (found := find_member(evaluator, cls, name, inherited=inherited)):
        return None
    holder, at = found
    frame, node = holder.frame, holder.frame.nodes[at]
    if node.op == "function":
        method = Closure(frame, at, receiver, holder)
        is_getter = any(last_name(frame.nodes, one) in _GETTERS for one in node.all_under(DECORATOR))
        return evaluator.invoke(method, Arguments()) if is_getter else method
    if node.op != "field":
        return evaluator.value(frame, at)
    kind = Thunk(frame, node.under(TYPE)) if node.under(TYPE) else None
    if not node.under(DEFAULT) or (key := (frame.path, node.place)) in evaluator.open_fields:
        return Opaque(name, type=kind)
    # A field's value may use the instance, as a method would.
    inside = frame.round(_first_node(frame, node), {})
    inside.receiver, inside.owner = receiver, holder
    evaluator.open_fields.add(key)
    value = evaluator.value(inside, node.under(DEFAULT))
    evaluator.open_fields.remove(key)
    if isinstance(value, Opaque) and value.arguments and evaluator.vocabulary.operation(value.name) == "field":
        default = value.arguments.keywords.get("default") or next(iter(value.arguments.positional), None)
        value = Opaque(name) if default is None else evaluator.force(default)
    if isinstance(value, Opaque) and not value.arguments:
        return Opaque(name, type=kind)
    return texts.named(value, name) if isinstance(value, Text) else value


def overloads(evaluator: "Evaluator", function: Closure, given: int) -> list[Closure]:
    """Of the methods of one name, those that take as many arguments as are given."""
    namesakes = _under(evaluator, function.owner, function.node.name) if function.owner else []
    if len(namesakes) < 2 or function.at not in namesakes:
        return [function]
    frame, body = function.frame, evaluator.reading.body
    methods = [
        Closure(frame, at, function.receiver, function.owner) for at in namesakes if frame.nodes[at].op == "function"
    ]
    return [one for one in methods if len(body(frame.path, one.node).parameters) == given] or [function]


def _first_node(frame: Frame, field: Node) -> int:
    """Where the nodes of a field's default start: after whatever was bound or declared last before them."""
    at = field.under(DEFAULT)
    while at > 1 and frame.nodes[at - 1].op not in ("assign", "constant", "class", "field"):
        at -= 1
    return at


def fields_of(evaluator: "Evaluator", cls: Class) -> dict[str, tuple[Class, int]]:
    """Those of its bases first."""
    found = {}
    for holder in reversed([one for one in lineage(evaluator, cls) if one.node.op == "class"]):
        for name, at in holder.node.pairs:
            if holder.frame.nodes[at].op == "field":
                found[name] = holder, at
    return found


def instantiate(evaluator: "Evaluator", cls: Class, arguments: Arguments | None) -> Value:
    """With no arguments, an instance that anyone might have made."""
    return construct(evaluator, cls, Record({}, cls, partial=True), arguments, inherited=False)


def construct(
    evaluator: "Evaluator", cls: Class, instance: Value, arguments: Arguments | None, *, inherited: bool
) -> Value:
    language = language_of(cls.frame.path)
    is_plain = language is not None and language.open_classes and not language.members_in_scope
    found = None if is_plain else find_member(evaluator, cls, CONSTRUCTOR, inherited=inherited)
    if found:
        constructor = Closure(found[0].frame, found[1], instance, found[0])
        if arguments:
            constructor = overloads(evaluator, constructor, len(arguments.positional) + len(arguments.keywords))[0]
        if frame := evaluator.enter(constructor, arguments):
            return evaluator.receiver_after(frame)
    if arguments is None or not isinstance(instance, Record):
        return instance
    # A data class, or a library's base class, takes its fields from its arguments.
    fields: dict[str, Lazy] = dict(instance.fields)
    names = [] if inherited else list(fields_of(evaluator, cls))
    for position, argument in enumerate(arguments.positional):
        if position < len(names) and not isinstance(evaluator.force(argument), Record):
            fields[names[position]] = argument
        elif isinstance(options := evaluator.force(argument), Record):
            fields |= options.fields
    return Record(fields | arguments.keywords, instance.type, partial=True)


def as_class(evaluator: "Evaluator", kind: Value, steps: int = MAX_TYPE_STEPS) -> Class | None:
    """The project's class that a type names, through pointers, options and locks."""
    if isinstance(kind, Class):
        return kind
    if not steps:
        return None
    inner: list[Value] = []
    if isinstance(kind, Choice):
        inner = kind.options
    elif isinstance(kind, Opaque) and kind.arguments and isinstance(kind.receiver, Class):
        inner = [kind.receiver]
    elif isinstance(kind, Opaque) and kind.arguments and kind.name in evaluator.vocabulary.wrapper_types:
        inner = [evaluator.force(argument) for argument in kind.arguments.positional[:1]]
    return next((found for one in inner if (found := as_class(evaluator, one, steps - 1))), None)


def type_of(evaluator: "Evaluator", value: Value, steps: int = MAX_TYPE_STEPS) -> Value | None:
    """The type that a value is declared to have."""
    if isinstance(value, Record | Opaque) and value.type is not None:
        return evaluator.force(value.type)
    if not isinstance(value, Opaque) or value.receiver is None or value.foreign or not steps:
        return None
    if (outer := type_of(evaluator, value.receiver, steps - 1)) is None:
        return None
    if value.arguments is not None and evaluator.vocabulary.operation(value.name) == "keep":
        return outer
    if not (cls := as_class(evaluator, outer)) or not (found := find_member(evaluator, cls, value.name)):
        return None
    holder, at = found
    node = holder.frame.nodes[at]
    return evaluator.value(holder.frame, node.under(TYPE)) if node.op == "field" and node.under(TYPE) else None


def class_of(evaluator: "Evaluator", value: Value) -> Class | None:
    kind = type_of(evaluator, value)
    return None if kind is None else as_class(evaluator, kind)


def owner_of(evaluator: "Evaluator", frame: Frame, function: int) -> Class | None:
    """The class whose method a function node is."""
    at = evaluator.index(frame).owners.get(function)
    return Class(frame, at) if at else None
