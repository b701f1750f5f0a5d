"""Finds the calls of a function, by searching for its name first."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import CONSTRUCTOR, Node
from kvdoc.facts.languages import language_of
from kvdoc.link import objects
from kvdoc.link.values import Arguments, Choice, Class, Closure, Frame, Items

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

# A name that more files have is too common to be told from its namesakes.
MAX_FILES = 400


def name_of(evaluator: "Evaluator", frame: Frame) -> str:
    """What callers call a function: by its own name, its variable's or key's, or its class's."""
    if frame.parent is None:
        return ""
    if frame.name == CONSTRUCTOR and frame.owner:
        return frame.owner.node.name
    user = frame.parent.nodes[evaluator.index(frame.parent).users[frame.function]]
    if user.op == "record" and not frame.name:
        return user.keys[user.args.index(frame.function)].strip("\0\1\2\3\4\5\6\7")
    return frame.name or (user.name if user.op in ("assign", "constant", "field") else "")


def calls_named(evaluator: "Evaluator", near: str, name: str) -> Iterator[tuple[Frame, int]]:
    """Each call of anything by that name in a package, in a frame that knows nothing of its own caller."""
    reading = evaluator.reading
    paths = reading.mentions(near, name)
    for path in paths if len(paths) <= MAX_FILES else [near]:
        if language_of(path) is not language_of(near):
            continue
        for route, body in reading.routes_to(path, name, rf"{re.escape(name)}\s*(?:[(<\[`]|::<|\?\.)"):
            evaluator.spend(len(body.nodes) // 20)
            for at in reading.calls_in(body).get(name, []):
                yield evaluator.frame_at(path, route), at


def is_function(callee: object, frame: Frame) -> bool:
    return isinstance(callee, Closure) and callee.frame.path == frame.path and _place(frame) == callee.node.place


def _place(frame: Frame) -> int:
    return frame.parent.nodes[frame.function].place if frame.parent else 0


def called_frames(evaluator: "Evaluator", frame: Frame) -> Iterator[tuple[Frame, int]]:
    """The calls that surely run a frame's function."""
    if not (name := name_of(evaluator, frame)):
        return
    for caller, at in calls_named(evaluator, frame.path, name):
        if entered(evaluator, caller, caller.nodes[at], frame):
            yield caller, at


def entered(evaluator: "Evaluator", caller: Frame, call: Node, function: Frame) -> Frame | None:
    """The frame of a function as one call gives it, if that call runs it."""
    callee = evaluator.callee(caller, call)
    if isinstance(callee, Class) and (found := objects.find_member(evaluator, callee, CONSTRUCTOR)):
        callee = Closure(found[0].frame, found[1], function.receiver, found[0])
    for option in callee.options if isinstance(callee, Choice) else [callee]:
        if isinstance(option, Closure) and is_function(option, function):
            return evaluator.enter(option, evaluator.arguments(caller, call))
    return None


def mapped_frames(evaluator: "Evaluator", frame: Frame) -> list[Frame]:
    """A callback's frame for each element, where it is mapped over a known list."""
    parent = frame.parent
    call = parent.nodes[evaluator.index(parent).users[frame.function]] if parent else None
    if parent is None or call is None or call.op != "call":
        return []
    method = parent.nodes[call.args[0]]
    if method.op != "member" or evaluator.vocabulary.operation(method.name) != "map":
        return []
    items = evaluator.value(parent, method.args[0])
    entries = items.entries if isinstance(items, Items) else []
    frames = [evaluator.enter(Closure(parent, frame.function), Arguments([entry], partial=True)) for entry in entries]
    return [found for found in frames if found]
