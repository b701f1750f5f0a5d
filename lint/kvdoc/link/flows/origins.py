"""Tells whether a step has reached a value that changes, has no order, or is history made into text."""

from typing import TYPE_CHECKING

from kvdoc.facts.code import ABSENT, TYPE, Node, last_name, spelled
from kvdoc.facts.slots import defined
from kvdoc.link import names
from kvdoc.link.flows import history
from kvdoc.link.flows.steps import ANY, Step
from kvdoc.link.flows.trail import source_of
from kvdoc.link.flows.words import Origin
from kvdoc.link.values import Closure, Frame, Opaque

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

MAX_TYPE_DEPTH = 5


def starts_at(walk: "Walk", step: Step) -> bool:
    """Reports the flow, if one starts here."""
    aim = step.aim
    if origin := named(walk, step):
        walk.report(step, origin.hazard, origin.name)
    elif "unordered" in aim.hazards and not aim.fields and (kind := _unordered_kind(walk, step)):
        # The place to sort is where something goes through it, not where it is declared.
        walk.report(_first_use(step), "unordered", kind, _declaration(step))
    elif aim.is_history and not aim.fields and history.is_tail(walk, step):
        walk.report(step, "window")
    elif "flattened" in aim.hazards and history.is_transcript(walk, step):
        walk.report(step, "flattened")
    else:
        return False
    return True


def named(walk: "Walk", step: Step) -> Origin | None:
    node, nodes, aim = step.node, step.frame.nodes, step.aim
    is_call = node.op == "call"
    if not is_call and (node.op not in ("member", "parameter") or aim.fields):
        return None
    spelling = node.name if node.op == "parameter" else spelled(nodes, node.args[0] if is_call else step.at)
    imported = _imported_as(walk, step.frame, node.args[0]) if is_call else ""
    for origin in walk.words.origins:
        pattern = origin.call if is_call else origin.read
        spellings = [imported] if origin.imported else [spelling, imported]
        if origin.hazard in aim.hazards and pattern and any(map(pattern, spellings)) and _fits(walk, step, origin):
            return origin
    return None


def _fits(walk: "Walk", step: Step, origin: Origin) -> bool:
    node, aim = step.node, step.aim
    if origin.sinks and aim.sink not in origin.sinks:
        return False
    if origin.languages and names.language_at(step.frame.path).name not in origin.languages:
        return False
    if origin.hazard != "volatile" and aim.fields and (ANY in aim.fields or aim.fields[-1].lower() != "tools"):
        return False
    if node.op != "call":
        return True
    if origin.arguments != "any" and bool(node.args[1:]) != (origin.arguments == "some"):
        return False
    if origin.library and isinstance(walk.evaluator.callee(step.frame, node), Closure):
        return False
    return origin.holds is None or origin.holds(source_of(walk, step.frame, node))


def _imported_as(walk: "Walk", frame: Frame, callee: int) -> str:
    """A library's own name for what is called, whatever alias it has here."""
    root = frame.nodes[callee]
    while root.op == "member":
        root = frame.nodes[root.args[0]]
    if root.op != "name" or (root.args and frame.parent):
        return ""
    value, parts = walk.evaluator.value(frame, callee), []
    while isinstance(value, Opaque) and value.foreign and value.arguments is None:
        parts.append(value.name)
        if value.receiver is None:
            break
        value = value.receiver
    return ".".join(reversed(parts))


def _unordered_kind(walk: "Walk", step: Step) -> str:
    node, nodes = step.node, step.frame.nodes
    language = names.language_at(step.frame.path).name
    is_unordered = walk.words.unordered_types.get(language)
    if not is_unordered or not step.aim.iterated:
        return ""
    if node.op == "list":
        return "a set" if node.name == "set" and _may_hold_several(step) else ""
    if node.op == "call":
        callee = nodes[node.args[0]]
        kind = (
            callee.args[0] if callee.op == "member" and callee.name in ("new", "with_capacity", "default") else ABSENT
        )
        kind = node.args[0] if callee.op == "generic" else kind
    else:
        kind = node.args[1] if node.op == "typed" else node.under(TYPE)
    name = _innermost(walk, nodes, kind)
    if not is_unordered(name):
        return ""
    return "a set" if name.lower().endswith("set") else "an unordered map"


def _may_hold_several(step: Step) -> bool:
    return len(step.node.args) > 1 or any(step.node.keys)


def _innermost(walk: "Walk", nodes: list[Node], kind: int) -> str:
    """The name of a type, behind any pointers and locks."""
    for _ in range(MAX_TYPE_DEPTH):
        node = nodes[kind := defined(nodes, kind) if nodes[kind].op != "name" else kind]
        if node.op not in ("generic", "index") or last_name(nodes, kind) not in walk.evaluator.vocabulary.wrapper_types:
            break
        kind = node.args[1] if node.args[1:] else ABSENT
    return last_name(nodes, kind)


def _declaration(step: Step) -> Step:
    """A type has no place of its own, but the variable that it is given to has."""
    return step if step.node.line or not step.previous else step.previous


def _first_use(step: Step) -> Step:
    """The nearest step towards the sink that goes through the collection."""
    for one in step.trail():
        if one.previous and one.previous.node.op in ("element", "call", "list", "effect") and one.aim.iterated:
            return one if one.node.line and one.node.op == "member" else one.previous
    return step
