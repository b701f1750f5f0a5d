"""Turns a signal's match into the items that it stands for."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kvdoc.base.model import Span
from kvdoc.facts.code import ABSENT, DECORATOR, DOC, last_name
from kvdoc.facts.items import Item, ItemKind, longest
from kvdoc.facts.linked import Draft
from kvdoc.facts.signals import Role
from kvdoc.link import callers, documents, templates, texts
from kvdoc.link.schemas.builders import of_options
from kvdoc.link.schemas.declared import of_gathered, of_handler, of_signature
from kvdoc.link.schemas.forms import Schema, in_case
from kvdoc.link.schemas.parameters import parameters_of
from kvdoc.link.schemas.reader import SchemaReader
from kvdoc.link.sites import Site, span_of
from kvdoc.link.values import EMPTY, Class, Closure, Frame, Hole, Items, Literal, Parts, Text, is_open

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

# How many callers up a match is followed to find its text.
CALLER_DEPTHS = {"tool": 3, "prompt": 2, "message": 1}
# A text that took more steps than this is not worked out again for each caller.
CHEAP_STEPS = 2000
# Where a text is already the package's own, more callers than this are not asked what fills its holes.
FEW_CALLERS = 4
SHORTEST_TEXT = 5
LONG_TEXT = 200
_SENTENCE = re.compile(r"[^\W\d_]\S? \S?[^\W\d_]+\S? \S?[^\W\d_]|[\u3040-\u9fff]{6}")
_TOOL_NAME = re.compile(r"[^\s]{1,128}")


class Seen(NamedTuple):
    """A match's captures, as one frame has them."""

    name: Parts | None
    text: Text
    schema: Schema | None
    # A caller might know its parameters.
    has_open_schema: bool
    span: Span
    # What the source calls it, where the model is given no name.
    label: str
    doc: str = ""

    @property
    def is_open(self) -> bool:
        return self.has_open_schema or texts.has_open_hole(self.text.parts) or texts.has_open_hole(self.name or ())

    @property
    def is_passed_on(self) -> bool:
        """Whether all that tells it from others is its caller's."""
        name_is_open = self.name is not None and texts.has_open_hole(self.name)
        return name_is_open or (texts.has_open_hole(self.text.parts) and not texts.has_words(self.text.parts))


def drafts_of(site: Site) -> Iterator[Draft]:
    signal = site.signal
    if signal.kind in ("tool", "prompt", "message"):
        for seen in _readings(site, "text", CALLER_DEPTHS[signal.kind]):
            yield from _drafts(site, signal.kind, seen)
    if "system" in signal.captures:
        for seen in _readings(site, "system", CALLER_DEPTHS["prompt"]):
            yield from _drafts(site, "prompt", seen)
    if "tools" in signal.captures and signal.kind != "tool" and signal.strength != "none":
        yield from _function_tools(site)


def made_by(inside: Site, frame: Frame, call: Span) -> Iterator[Draft]:
    """The tool that one call of a helper makes, unless it is the helper's own whatever the call."""
    if _read(inside, "text").is_passed_on:
        yield from _drafts(inside, "tool", _read(inside.seen_from(frame), "text")._replace(span=call))


def _readings(site: Site, role: Role, depth: int) -> list[Seen]:
    """A match inside a loop or a helper is read once for each round, or each call."""
    evaluator, found = site.evaluator, []
    for round_ in _rounds(evaluator, site.frame, site.at):
        steps = evaluator.steps
        seen = _read(site.seen_from(round_), role)
        is_cheap = steps - evaluator.steps < CHEAP_STEPS
        # What is only defined here is given its text by no caller.
        asks_callers = seen.is_open and site.node.op in ("call", "record") and (is_cheap or seen.is_passed_on)
        found += _through_callers(site, role, seen, [(round_, site.at)], depth) if asks_callers else [seen]
    return found


def _rounds(evaluator: "Evaluator", frame: Frame, at: int) -> list[Frame]:
    frames = (callers.mapped_frames(evaluator, frame) if frame.given is None else []) or [frame]
    for element in sorted(first for first, last in frame.body.loops if first < at <= last):
        frames = [
            inner
            for outer in frames
            for inner in [outer.round(element, known) for known in evaluator.rounds(outer, element) or []] or [outer]
        ]
    return frames


def _through_callers(site: Site, role: Role, seen: Seen, chain: list[tuple[Frame, int]], depth: int) -> list[Seen]:
    """`chain` leads from the outermost call that is known so far down to the match."""
    evaluator = site.evaluator
    calls = list(callers.called_frames(evaluator, chain[0][0])) if depth else []
    if not calls or (len(calls) > FEW_CALLERS and not seen.is_passed_on):
        return [seen]
    found = []
    for caller, at in calls:
        for round_ in _rounds(evaluator, caller, at):
            longer = [(round_, at), *chain]
            for frame in _followed(evaluator, longer):
                again = _read(site.seen_from(frame), role)
                if seen.is_passed_on:
                    again = _as_made_at(Site(evaluator, site.signal, round_, at), again)
                deeper = depth - 1 if again.is_passed_on or again.has_open_schema else 0
                found += _through_callers(site, role, again, longer, deeper) if again.is_open else [again]
    if seen.is_passed_on:
        return found or [seen]
    forms = {(texts.marked(one.text.parts), str(one.schema)) for one in found}
    return found[:1] if len(forms) == 1 else [seen]


def _as_made_at(call: Site, seen: Seen) -> Seen:
    """A helper's call tells what the helper alone does not: whose tool it is, and the input that its handler takes."""
    seen = seen._replace(span=call.span)
    if call.signal.kind != "tool":
        return seen
    evaluator = call.evaluator
    if seen.name is None and not seen.label:
        maker = _enclosing_name(evaluator, call.frame) or "name"
        seen = seen._replace(label=call.holder() or texts.marked((Hole(maker),)))
    if seen.schema is None:
        given = map(evaluator.force, evaluator.arguments(call.frame, call.node).positional)
        inputs = (of_handler(SchemaReader(evaluator), value) for value in given if isinstance(value, Closure))
        seen = seen._replace(schema=next(filter(None, inputs), None))
    return seen


def _followed(evaluator: "Evaluator", chain: list[tuple[Frame, int]]) -> list[Frame]:
    frames, at = [chain[0][0]], chain[0][1]
    for function, inner_at in chain[1:]:
        entered = [callers.entered(evaluator, frame, frame.nodes[at], function) for frame in frames]
        frames, at = [round_ for frame in entered if frame for round_ in _rounds(evaluator, frame, inner_at)], inner_at
    return frames


def _read(site: Site, role: Role) -> Seen:
    evaluator = site.evaluator
    is_tool = role == "text" and site.signal.kind == "tool"
    name = site.text("name") if role == "text" else None
    text = site.text(role)
    function = next((value for value in site.captured("signature") if isinstance(value, Closure | Class)), None)
    doc = _doc_of(evaluator, function) if function else EMPTY
    if text is None:
        text = doc
    is_own = name is None or texts.has_words(name.parts) or texts.has_words(text.parts)
    schema, is_unknown = _schema(site, function) if is_tool and is_own else (None, False)
    label = function.node.name if function else ""
    if is_tool:
        label = site.node.name if site.node.op in ("class", "extension") else label or site.holder()
        label = in_case(label.removesuffix(site.signal.name_ending) or label, site.signal.name_case)
    else:
        own = site.node.name if site.node.op in ("assign", "constant", "field", "put", "function", "class") else ""
        decorated = site.frame.nodes[site.slots.get("function", ABSENT)].name if site.node.op == "call" else ""
        known_as = "" if evaluator.vocabulary.operation(text.name) == "new" else text.name
        label = known_as or label or own or decorated or _enclosing_name(evaluator, site.frame) or site.holder()
    text = documents.with_templates_rendered(evaluator, text)
    return Seen(name.parts if name else None, text, schema, is_unknown, site.span, label, texts.plain(doc) or "")


def _enclosing_name(evaluator: "Evaluator", frame: Frame) -> str:
    while frame.parent and not callers.name_of(evaluator, frame):
        frame = frame.parent
    return callers.name_of(evaluator, frame)


def _doc_of(evaluator: "Evaluator", function: Closure | Class) -> Text:
    node, frame = function.node, function.frame
    for at in node.all_under(DECORATOR):
        if evaluator.vocabulary.effect(last_name(frame.nodes, at)) == "describe" and frame.nodes[at].args[1:]:
            return evaluator.text(frame, frame.nodes[at].args[1])
    doc = (
        frame.nodes[node.under(DOC)].name
        if isinstance(function, Class)
        else evaluator.reading.body(frame.path, node).doc
    )
    return texts.literal(doc, frame.path, node.line, node.column)


def _schema(site: Site, function: Closure | Class | None) -> tuple[Schema | None, bool]:
    reader = SchemaReader(site.evaluator)
    given = list(site.captured("parameters"))
    for value in given:
        if not isinstance(value, Closure) or site.node.op != "call":
            schema = reader.parameters(value)
            if schema.get("properties") or schema.get("type") == "object":
                return schema, False
    if "options" in site.signal.captures and site.node.op == "call":
        options = [site.evaluator.force(one) for one in site.evaluator.arguments(site.frame, site.node).positional]
        if (schema := of_options(reader, options)).get("properties"):
            return schema, False
    # A class's method may take all its arguments as one value.
    if isinstance(function, Closure) and site.node.op == "class" and (gathered := of_gathered(reader, function)):
        return gathered, False
    if function:
        return of_signature(reader, function) if isinstance(function, Closure) else reader.parameters(function), False
    handlers = (of_handler(reader, value) for value in site.captured("handler") if isinstance(value, Closure))
    return next(filter(None, handlers), None), any(map(is_open, given))


def _drafts(site: Site, kind: ItemKind, seen: Seen) -> Iterator[Draft]:
    signal, vocabulary = site.signal, site.evaluator.vocabulary
    text = Text(texts.without_overrides(seen.text.parts))
    if signal.template or signal.has_holes:
        text = templates.render_tags(text, templates.no_values, templates.no_values)
    marked = texts.marked(text.parts)
    literals = texts.literals_of(text.parts)
    words = " ".join([piece.text for piece in literals])
    has_words = texts.has_words(text.parts) and len(words.strip()) >= SHORTEST_TEXT
    needs = {
        "": True,
        "words": has_words and (" " in words.strip() or not words.isascii()),
        "sentence": bool(_SENTENCE.search(words)),
        "prompt": bool(_SENTENCE.search(words))
        and (
            (len(longest(marked)) >= LONG_TEXT and "\x1b" not in marked) or bool(vocabulary.prompt_look.search(words))
        ),
        "name": seen.name is not None
        and all(
            _TOOL_NAME.fullmatch(longest(texts.marked(one)))
            for one in texts.expansions(texts.without_overrides(seen.name))
        ),
        "parameters": bool(seen.schema and seen.schema.get("properties")),
    }
    if not needs[signal.needs]:
        return
    names = [texts.marked(one) for one in texts.expansions(seen.name or ()) if texts.has_words(one)]
    if kind == "tool":
        is_own = bool(names) or has_words or (seen.name is None and bool(seen.label) and needs["parameters"])
        # Many classes that are no model's tools end in `Tool`, and have a name.
        if site.node.op in ("class", "extension") and not (text.parts or seen.schema or seen.has_open_schema):
            is_own = False
        names = names or [_stand_in_name(seen)]
    else:
        is_own = has_words or (bool(names) and bool(text.parts))
    if not is_own:
        return
    origins = frozenset(
        f"{piece.path}:{piece.line}:{piece.column}" for piece in literals if piece.path and piece.text.strip()
    )
    span = seen.span
    if kind != "tool" and seen.name is None:
        span = _place_of_text(site.evaluator, literals, span)
    for name in names if kind == "tool" else names[:1] or [seen.label or span.path.rpartition("/")[2]]:
        item = Item(
            kind,
            name,
            marked,
            span,
            parameters_of(seen.schema, seen.doc),
            seen.schema,
            sure=signal.strength == "sure" and (has_words or kind == "tool"),
            named=seen.name is not None and texts.has_words(seen.name),
            own_request=any(slot in site.slots for slot in signal.captures.get("history", [])),
        )
        yield Draft(item, origins, site.node.op in ("call", "record"))


def _place_of_text(evaluator: "Evaluator", literals: list[Literal], use: Span) -> Span:
    """Where it starts in the file that has its longest piece, if that is another of the package's."""
    placed = [one for one in literals if one.path]
    path = max(placed, key=lambda one: len(one.text)).path if placed else use.path
    if path == use.path or evaluator.reading.owner(path) != evaluator.reading.owner(use.path):
        return use
    return next(Span(path, one.line, one.column) for one in placed if one.path == path)


def _stand_in_name(seen: Seen) -> str:
    """A tool that is given no name goes by what holds it. One that is named at run time only has that as its hole."""
    if seen.name is None and seen.label:
        return seen.label
    return texts.marked((Hole(seen.label),) if seen.label else seen.name or (Hole("name"),))


def _function_tools(site: Site) -> Iterator[Draft]:
    """Some frameworks take plain functions as tools, and read their docstrings."""
    evaluator = site.evaluator
    for listed in site.captured("tools"):
        for function in map(evaluator.force, listed.entries if isinstance(listed, Items) else []):
            if not isinstance(function, Closure) or function.node.under(DECORATOR) or not function.node.name:
                continue
            doc = _doc_of(evaluator, function)
            if doc.parts and evaluator.reading.owner(function.frame.path) == evaluator.reading.owner(site.frame.path):
                schema = of_signature(SchemaReader(evaluator), function)
                span, name = span_of(function.frame, function.node), function.node.name
                yield from _drafts(site, "tool", Seen(None, doc, schema, False, span, name, texts.plain(doc) or ""))
