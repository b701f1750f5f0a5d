"""Tells which of the things done to a variable still hold where it is used."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from kvdoc.read.source.scopes import Binding, Scopes


class Reach(NamedTuple):
    bindings: list[Binding]
    # One of them surely replaces every earlier value, a parameter's included.
    overwritten: bool
    # How many bindings were looked at.
    cost: int


def reaching(scopes: Scopes, use: SgNode, bindings: list[Binding], *, sorting_clears: bool = False) -> Reach:
    """Goes back from the use. With `sorting_clears`, a sort in place ends the search as an assignment does."""
    if not bindings:
        return Reach([], False, 0)
    nodes = scopes.file.nodes
    function, around = scopes.function_of(use), set(use.ancestors())
    loops = {node for node in around if re.match("for|while|loop", node.kind())}
    found: list[Binding] = []
    for cost, binding in enumerate(reversed(bindings), 1):
        site, effect = binding.site, binding.effect
        elsewhere = scopes.function_of(site) != function
        encloses_use = site in around and effect != "iterate"
        comes_later = _start(site) > _start(use) and site.parent() not in around
        if effect == "sort":
            if sorting_clears and not encloses_use and (elsewhere or not comes_later):
                return Reach(found, True, cost)
        elif effect == "change" or elsewhere:
            found.append(binding)
        elif comes_later:
            # Only a loop brings a later statement back to the use.
            found += [binding] if not loops.isdisjoint(site.ancestors()) else []
        elif not encloses_use:
            always_runs = next((a for a in site.ancestors() if a.kind() in nodes.blocks), None) in around
            if always_runs or effect != "declare" or not nodes.block_scoped:
                found.append(binding)
            if (always_runs and effect in ("declare", "assign")) or (effect == "iterate" and site in around):
                return Reach(found, True, cost)
    return Reach(found, False, len(bindings))


def loops_around(scopes: Scopes, site: SgNode) -> Iterator[SgNode]:
    """The lists whose order a repeated append copies."""
    nodes = scopes.file.nodes
    for ancestor in site.ancestors():
        # Go keeps a loop's list in a clause, after the keyword.
        clause = ancestor.child(1)
        loop = clause if clause and clause.kind() in nodes.loops and ancestor.kind() not in nodes.blocks else ancestor
        if fields := nodes.loops.get(loop.kind()):
            yield from filter(None, [loop.field(fields[1])])
        elif ancestor.kind() in nodes.functions:
            yield from filter(None, [scopes.callback_source(ancestor)])


def follows_history(scopes: Scopes, message: SgNode) -> bool:
    """Whether a system message is put after other messages, where a changing value is harmless."""
    file, nodes = scopes.file, scopes.file.nodes
    holder = message.parent()
    outer = holder.parent() if holder else None
    if holder is None or outer is None:
        return False
    if holder.kind() in nodes.lists:
        joined = outer.kind() in (*nodes.concatenations, *nodes.additions)
        earlier = [*message.prev_all(), *(holder.prev_all() if joined else [])]
    elif outer.kind() in nodes.calls and (call := file.call(outer)).receiver and call.name in ("push", "append"):
        reach = reaching(scopes, call.receiver, scopes.bindings.get(scopes.variable(call.receiver), []))
        if not reach.overwritten:
            return True
        earlier = [binding.value for binding in reach.bindings if _start(binding.site) < _start(outer)]
    else:
        return False
    values = [file.unwrap(node) for node in earlier if node.is_named() and node.kind() not in nodes.comments]
    items = [item for value in values for item in (file.children(value) if value.kind() in nodes.lists else [value])]
    return any(not re.search(r"(?i)system|developer", item.text()[:200]) for item in items)


def _start(node: SgNode) -> int:
    return node.range().start.index
