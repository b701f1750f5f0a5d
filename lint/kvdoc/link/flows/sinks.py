"""Turns what signals capture into the first steps of walks."""

import re
from collections.abc import Iterator
from functools import cache

from kvdoc.facts.code import ABSENT, KEYWORDS, SPREAD, TYPE, last_name, spelled
from kvdoc.facts.linked import REQUEST, SYSTEM_PROMPT, TOOL_DEFINITION, TOOL_LIST, Flow
from kvdoc.facts.signals import Role
from kvdoc.facts.slots import defined, slots_of
from kvdoc.link.evaluate import OutOfSteps
from kvdoc.link.flows.steps import HISTORY, ORDER, TEXT, Aim, Step
from kvdoc.link.flows.walk import Walk
from kvdoc.link.flows.words import FlowWords
from kvdoc.link.sites import Site
from kvdoc.link.values import Items, Opaque

_SYSTEM = Aim(SYSTEM_PROMPT, TEXT | ORDER)
_AIMS: dict[Role, Aim] = {
    "system": _SYSTEM,
    "tools": Aim(TOOL_LIST, ORDER),
    "history": Aim(REQUEST, HISTORY | {"flattened"}),
}


def find_flows(sites: list[Site], words: FlowWords) -> tuple[list[Flow], list[Site]]:
    """Also gives the sites whose walks were cut short."""
    flows: list[Flow] = []
    unfinished = []
    walk_for = cache(lambda evaluator: Walk(evaluator, words, flows))
    for site in sites:
        walk = walk_for(site.evaluator)
        site.evaluator.restart()
        try:
            if not _is_bystander(site, words) and not walk.run(list(_first_steps(site, words))):
                unfinished.append(site)
        # What was found on the way still holds.
        except (OutOfSteps, RecursionError):
            unfinished.append(site)
            break
    return flows, unfinished


def _is_bystander(site: Site, words: FlowWords) -> bool:
    node, nodes = site.node, site.frame.nodes
    takers = [node.args[0]] if node.op == "call" else []
    for record in (nodes[at] for at in (site.at, *node.args) if nodes[at].op == "record"):
        takers.append(record.under(TYPE))
    return words.bystanders(site.frame.name) or any(words.bystanders(spelled(nodes, taker)) for taker in takers)


def _first_steps(site: Site, words: FlowWords) -> Iterator[Step]:
    signal, aims = site.signal, dict(_AIMS)
    if signal.position == "message" and (_follows_history(site) or _is_loose_message(site, words)):
        return
    if signal.kind == "prompt" and signal.position != "unknown":
        aims["text"] = _SYSTEM
    elif signal.kind == "tool":
        aims["text"] = aims["name"] = Aim(TOOL_DEFINITION, ORDER | {"volatile"})
    for role, aim in aims.items():
        for slot in signal.captures.get(role, []):
            sink = Step(site.frame, site.at, aim)
            for at, fields in _filling(site, slot):
                if signal.kind != "tool" or slot == "description" or _is_spelled_text(site, at):
                    yield sink.to(at, aim._replace(fields=fields))


def _filling(site: Site, slot: str) -> list[tuple[int, tuple[str, ...]]]:
    """The nodes that may give a slot its value, each with the field that holds it there."""
    node, nodes = site.node, site.frame.nodes
    if slot.startswith("~"):
        return [(at, ()) for at in node.all_under("")[1:] if re.search(slot[1:], spelled(nodes, at))]
    if node.op == "record" and (last := site.changed_later()) != site.at:
        return [(last, (slot,))]
    if slot in site.slots:
        return [(site.last_form(site.slots[slot]), ())]
    if slot.isdigit() or site.signal.kind == "tool":
        return []
    options = [*node.all_under(KEYWORDS), *node.all_under(SPREAD), *node.all_under("")[1:2]]
    return [(at, (slot,)) for at in options if node.op in ("call", "record") and not _is_from_library(site, at)]


def _is_from_library(site: Site, at: int) -> bool:
    """Such as a new id, which is no record of options."""
    node = site.frame.nodes[at]
    callee = site.evaluator.callee(site.frame, node) if node.op == "call" and not node.args[1:] else None
    return isinstance(callee, Opaque) and callee.foreign


def _follows_history(site: Site) -> bool:
    """A system message after the history is a new message, which is where a changing value belongs."""
    nodes, users = site.frame.nodes, site.evaluator.index(site.frame).users
    operation = site.evaluator.vocabulary.operation
    # The match may be the call that appends the message.
    user = nodes[site.at if operation(last_name(nodes, site.at)) == "append" else users[site.at]]
    if user.op == "list":
        earlier = user.pairs[: user.args.index(site.at)]
        roles = [SPREAD if key else spelled(nodes, slots_of(nodes, at).get("role", ABSENT)) for key, at in earlier]
        return any(role in (SPREAD, '"user"', '"assistant"') for role in roles)
    if user.op != "call" or operation((callee := nodes[user.args[0]]).name) != "append":
        return False
    holder = callee.args[0] if callee.op == "member" else user.args[1]
    return not isinstance(site.evaluator.value(site.frame, holder), Items)


def _is_loose_message(site: Site, words: FlowWords) -> bool:
    """Some agents give each tool result and notice the system role, and append it wherever they are."""
    user = site.frame.nodes[site.evaluator.index(site.frame).users[site.at]]
    names_role = site.node.op == "call" and ("role" in site.slots or "role" in site.signal.captures)
    is_placed = user.op in ("list", "call") or any(site.frame.nodes[at].op == "record" for at in site.node.args)
    return names_role and not is_placed and not words.leaders(f"{site.frame.path} {site.frame.name or 'prompt'}")


def _is_spelled_text(site: Site, at: int) -> bool:
    """By position, a tool's argument may just as well be its handler."""
    return site.frame.nodes[defined(site.frame.nodes, at)].op in ("join", "operator")
