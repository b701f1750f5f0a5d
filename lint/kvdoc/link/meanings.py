"""The value of each kind of node."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kvdoc.facts.code import ABSENT, COMPUTED, CONSTRUCTOR, DEFAULT, RECEIVER, SPREAD, SUPER, TYPE, Node
from kvdoc.facts.slots import defined
from kvdoc.link import choices, conditions, documents, names, objects, operators, texts
from kvdoc.link.library import changes
from kvdoc.link.library.containers import element_type
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Class,
    Closure,
    Frame,
    Items,
    Lazy,
    Opaque,
    Record,
    Scalar,
    Text,
    Thunk,
    Value,
    is_open,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator


def _text(_evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return texts.literal(node.name, frame.path if node.line else "", node.line, node.column)


def _scalar(_evaluator: "Evaluator", _frame: Frame, node: Node, _at: int) -> Value:
    if node.name in ("true", "false", "null"):
        return Scalar({"true": True, "false": False, "null": None}[node.name])
    number = node.name.partition("u")[0].partition("i")[0].removesuffix("f32").removesuffix("f64").rstrip("lnfdm")
    try:
        return Scalar(float(number))
    except ValueError:
        return UNKNOWN


def _join(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return texts.joined([evaluator.text(frame, at) for at in node.args])


def _name(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return evaluator.value(frame, node.args[0]) if node.args else names.look_up(evaluator, frame, node.name)


def _carried(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    before = evaluator.value(frame, node.args[0])
    return Opaque(node.name) if isinstance(before, Scalar) else before


def _assign(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    value = evaluator.value(frame, node.args[0])
    if value is UNKNOWN:
        return Opaque(node.name)
    # A text keeps the name of its file or constant. A local variable's name would say less.
    if isinstance(value, Text) and not value.name and (frame.parent is None or node.name.isupper()):
        return texts.named(value, node.name)
    return value


def _parameter(evaluator: "Evaluator", frame: Frame, node: Node, at: int) -> Value:
    kind = Thunk(frame, node.under(TYPE)) if node.under(TYPE) else None
    if frame.given is not None and at in frame.given:
        value = evaluator.force(frame.given[at])
        return _with_type(value, kind)
    unknown = Opaque(node.name.lstrip("*") or "options", open=frame.given is None, type=kind)
    default = evaluator.value(frame, node.under(DEFAULT))
    return choices.either(evaluator, [unknown, default]) if isinstance(default, Text) and default.parts else unknown


def _member(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return evaluator.member(evaluator.value(frame, node.args[0]), node.name)


def _index(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return operators.indexed(evaluator, evaluator.value(frame, node.args[0]), Thunk(frame, node.args[1]))


def _slice(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    whole = evaluator.value(frame, node.args[0])
    if node.args[1:] == (ABSENT, ABSENT):
        return whole
    return Opaque(whole.name if isinstance(whole, Opaque) else "part", open=is_open(whole))


def _generic(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return operators.applied(evaluator.value(frame, node.args[0]), [Thunk(frame, at) for at in node.args[1:]])


def _call(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return evaluator.call(evaluator.callee(frame, node), evaluator.arguments(frame, node), frame.path)


def _record(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    record = Record({})
    for key, at in node.pairs:
        if key == TYPE:
            record.type = Thunk(frame, at)
        elif key == SPREAD:
            record = operators.merged(record, evaluator.value(frame, at))
        elif key != COMPUTED:
            record.fields[key] = Thunk(frame, at)
        elif (name := texts.plain(evaluator.value(frame, frame.nodes[at].args[0]))) is not None:
            record.fields[name] = Thunk(frame, frame.nodes[at].args[1])
        else:
            record.fields[f"{COMPUTED}{at}"], record.partial = Thunk(frame, frame.nodes[at].args[1]), True
    return record


def _list(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    items = Items([])
    for key, at in node.pairs:
        if key != SPREAD:
            items.entries.append(Thunk(frame, at))
        elif isinstance(spread := evaluator.value(frame, at), Items) and len(items.entries) < choices.MAX_ENTRIES:
            items.entries += spread.entries
            items.exact &= spread.exact
        else:
            items.entries.append(Thunk(frame, at))
            items.exact = False
    return items


def _choice(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    # A chain of `else if` is gone through in a loop, however long it is.
    options = []
    while True:
        condition, then, otherwise = node.args
        holds = conditions.truth(evaluator, frame, condition)
        if holds is None and conditions.is_empty_override(evaluator, frame, condition, then):
            holds = False
        options += [] if holds is False else [then]
        if holds or frame.nodes[otherwise].op != "choice":
            break
        node = frame.nodes[otherwise]
    options += [] if holds else [otherwise]
    return choices.either(evaluator, [evaluator.value(frame, at) for at in dict.fromkeys(options) if at])


def _element(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    items = evaluator.value(frame, node.args[0])
    return Opaque(
        items.name if isinstance(items, Opaque) else "item",
        open=is_open(items),
        type=element_type(evaluator, items),
    )


def _loop(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    element, before, after = node.args
    value = evaluator.value(frame, before)
    if not isinstance(value, Text | Items | Record):
        return Opaque(node.name, type=value.type if isinstance(value, Opaque) else None)
    if (rounds := evaluator.rounds(frame, element)) is not None:
        for known in rounds:
            value = evaluator.value(frame.round(element, known | {before: value}), after)
        return value
    return choices.either(evaluator, [evaluator.value(frame, after), value])


def _put(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    old = evaluator.value(frame, node.args[0])
    name = node.name or texts.plain(evaluator.value(frame, node.args[2]))
    if old == NULL:
        old = Record({})
    # Such as a default that is put in a caller's options.
    if (
        isinstance(old, Opaque)
        and name
        and frame.nodes[defined(frame.nodes, node.args[1])].op in ("text", "name", "join")
    ):
        old = Record({}, old.type, True, (old,))
    if isinstance(old, Items):
        return Items(old.entries, exact=False)
    if not isinstance(old, Record):
        return old
    fields: dict[str, Lazy] = dict(old.fields)
    if name is not None and node.args[1]:
        fields[name] = Thunk(frame, node.args[1])
    elif name is not None:
        fields.pop(name, None)
    return Record(fields, old.type, old.partial or name is None, old.rest)


def _effect(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    old, call = evaluator.value(frame, node.args[0]), frame.nodes[node.args[1]]
    method = frame.nodes[call.args[0]]
    # In `write(...).unwrap()`, it is the first call that counts.
    while (
        evaluator.vocabulary.operation(method.name) == "keep"
        and method.op == "member"
        and frame.nodes[method.args[0]].op == "call"
    ):
        call = frame.nodes[method.args[0]]
        method = frame.nodes[call.args[0]]
    operation = evaluator.vocabulary.operation(method.name)
    if node.name == RECEIVER and frame.nodes[method.args[0]].name == SUPER and frame.owner:
        return objects.construct(evaluator, frame.owner, old, evaluator.arguments(frame, call), inherited=True)
    sets_defaults = operation == "defaults" and node.name == RECEIVER
    if not (
        sets_defaults
        or isinstance(old, Record | Items)
        or (isinstance(old, Text) and (node.keys or node.name == RECEIVER))
    ):
        return old
    # What an object's methods do to it depends on when they are called, except while it is being made.
    if isinstance(old, Record) and old.partial and old.type and frame.name != CONSTRUCTOR and not sets_defaults:
        return old
    callee = evaluator.callee(frame, call)
    if not isinstance(callee, Closure):
        is_subject = node.name == RECEIVER or (node.name == "0" and isinstance(callee, Opaque) and callee.foreign)
        is_changed = (is_subject and operation in changes.OPERATIONS) or (
            operation == "render-into" and node.name == "0"
        )
        changed = evaluator.value(frame, node.args[1]) if is_changed else old
        return changed if isinstance(changed, Text | Items | Record) else old
    if (inner := evaluator.enter(callee, evaluator.arguments(frame, call))) is None:
        return old
    if node.name == RECEIVER:
        return evaluator.receiver_after(inner) if callee.receiver is old else old
    key = frame.nodes[node.args[1]].keys[int(node.name) + 1]
    for position, at in enumerate(inner.body.parameters):
        name = inner.nodes[at].name
        if name and (name == key if key else position == int(node.name)) and name in inner.body.names:
            changed = evaluator.value(inner, inner.body.names[name])
            return changed if isinstance(changed, Text | type(old)) else old
    return old


def _typed(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return _with_type(evaluator.value(frame, node.args[0]), Thunk(frame, node.args[1]))


def _with_type(value: Value, kind: Lazy | None) -> Value:
    if kind and isinstance(value, Opaque) and value.type is None and not value.foreign:
        return Opaque(value.name, value.receiver, value.arguments, value.open, type=kind)
    return value


def _file(evaluator: "Evaluator", frame: Frame, node: Node, _at: int) -> Value:
    return documents.load(evaluator, frame.path, texts.literal(node.name)) or Opaque(node.name.rpartition("/")[2])


MEANINGS: dict[str, Callable[["Evaluator", Frame, Node, int], Value]] = {
    "text": _text,
    "doc": _text,
    "scalar": _scalar,
    "join": _join,
    "operator": operators.operate,
    "name": _name,
    "carried": _carried,
    "assign": _assign,
    "constant": _assign,
    "parameter": _parameter,
    "member": _member,
    "index": _index,
    "slice": _slice,
    "call": _call,
    "record": _record,
    "list": _list,
    "choice": _choice,
    "element": _element,
    "position": lambda *_: Opaque("index"),
    "loop": _loop,
    "put": _put,
    "effect": _effect,
    "function": lambda _evaluator, frame, _node, at: Closure(frame, at),
    "class": lambda _evaluator, frame, _node, at: Class(frame, at),
    "extension": lambda _evaluator, frame, _node, at: Class(frame, at),
    "generic": _generic,
    "typed": _typed,
    "import": lambda evaluator, frame, node, _at: names.imported(evaluator, frame.path, node.name),
    "file": _file,
}
