"""Links one source file: its matches become evidence and items, wherever their values lead."""

from collections.abc import Iterator

from kvdoc.base.model import Evidence, Span
from kvdoc.base.spots import brace_spots
from kvdoc.facts.items import HOLE
from kvdoc.facts.linked import Draft, Linked
from kvdoc.facts.signals import Signal
from kvdoc.facts.source import Source, Template
from kvdoc.link import items, texts
from kvdoc.link.evaluate import MAX_STEPS, Evaluator, OutOfSteps
from kvdoc.link.flows.sinks import find_flows
from kvdoc.link.flows.words import FlowWords
from kvdoc.link.reading import Reading
from kvdoc.link.sites import Site
from kvdoc.link.values import Closure, Literal
from kvdoc.link.vocabulary import Vocabulary

# Each match has a budget of its own, but a file whose matches keep spending theirs is given up on.
MAX_FAULTS = 5


def link(
    reading: Reading, vocabulary: Vocabulary, signals: list[Signal], path: str, source: Source, words: FlowWords | None
) -> Linked:
    """With no `words`, flows are not followed."""
    evaluator, linked, faults = Evaluator(reading, vocabulary), Linked(), 0
    sites = []
    for match in reading.module(path).matches:
        signal = signals[match.signal]
        if (signal.strength == "none" and not words) or (signal.observable and source.displays):
            continue
        site = Site(evaluator, signal, evaluator.frame_at(path, match.route), match.node)
        evaluator.restart()
        try:
            if signal.strength != "none":
                _link_site(site, signals, source, linked)
        except (OutOfSteps, RecursionError):
            linked.fault = f"has a value that takes more than the limit of {MAX_STEPS:,} steps to follow"
            linked.fault_line, faults = site.node.line, faults + 1
            linked.evidence += [] if signal.needs else [Evidence(site.span, signal.name, signal.kind, sure=False)]
            # What was half worked out must not be taken for known.
            evaluator = Evaluator(reading, vocabulary)
            if faults == MAX_FAULTS:
                break
        else:
            sites.append(site)
    if words:
        linked.flows, unfinished = find_flows(sites, words)
        linked.unfollowed = [site.span for site in unfinished[:1]]
    return linked


def _link_site(site: Site, signals: list[Signal], source: Source, linked: Linked) -> None:
    signal = site.signal
    if signal.kind == "variable":
        name = site.text("name")
        linked.variables += filter(None, [texts.plain(name) if name else None])
        return
    drafts = [*items.drafts_of(site), *_made_by_helper(site, signals)]
    if signal.template:
        linked.templates += _templates(site)
    linked.drafts += drafts
    for draft in drafts:
        span = draft.item.span if draft.item.kind == "tool" else site.span
        linked.evidence.append(Evidence(span, signal.name, draft.item.kind, draft.item.sure, has_item=True))
    # A file that is traced may well send a real prompt, but what it passes on is only recorded.
    is_silent = signal.needs or signal.only_items or (signal.observable and source.records)
    if not is_silent and not any(draft.item.kind == signal.kind for draft in drafts):
        linked.evidence.append(
            Evidence(site.span, signal.name, signal.kind, signal.strength == "sure" and not signal.captures)
        )


def _made_by_helper(site: Site, signals: list[Signal]) -> Iterator[Draft]:
    """A helper in another package makes tools for its caller. Within a package, the helper finds its callers itself."""
    evaluator = site.evaluator
    if site.signal.kind != "tool" or site.node.op != "call":
        return
    helper = evaluator.callee(site.frame, site.node)
    if not isinstance(helper, Closure) or evaluator.reading.owner(helper.frame.path) == evaluator.reading.owner(
        site.frame.path
    ):
        return
    for match in evaluator.reading.module(helper.frame.path).matches:
        signal = signals[match.signal]
        if (
            signal.kind != "tool"
            or not match.route
            or helper.frame.body is not evaluator.frame_at(helper.frame.path, match.route[:-1]).body
        ):
            continue
        if match.route[-1] == helper.at and (
            frame := evaluator.enter(helper, evaluator.arguments(site.frame, site.node))
        ):
            yield from items.made_by(
                Site(evaluator, signal, evaluator.any_call(helper.frame, helper.at), match.node), frame, site.span
            )


def _templates(site: Site) -> Iterator[Template]:
    """The text of a match, with where each of its `{{` was typed."""
    text = site.text("text")
    for option in texts.expansions(text.parts) if text else []:
        braces = []
        for part in option:
            if isinstance(part, Literal) and part.path and "{{" in part.text:
                typed = site.evaluator.reading.text(part.path).split("\n")[part.line - 1 :]
                typed[:1] = [line[part.column - 1 :] for line in typed[:1]]
                spots = brace_spots("\n".join(typed[: part.text.count("\n") + 50]), part.line, part.column)
                braces += [Span(part.path, *spot) for spot in spots[: part.text.count("{{")]]
        if braces:
            yield Template("".join([part.text if isinstance(part, Literal) else HOLE for part in option]), braces)
