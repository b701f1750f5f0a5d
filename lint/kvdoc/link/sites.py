"""A signal's match, and the values of its captures."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from kvdoc.base.model import Span
from kvdoc.facts.code import ABSENT, DOC, KEYWORDS, Node
from kvdoc.facts.signals import Role, Signal
from kvdoc.facts.slots import decorated, slot_name, slots_of, takers
from kvdoc.link import documents, objects, texts
from kvdoc.link.prose import prose
from kvdoc.link.values import (
    NULL,
    Class,
    Closure,
    Frame,
    Opaque,
    Record,
    Text,
    Value,
)
from kvdoc.walker import files

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator


class Site:
    def __init__(self, evaluator: "Evaluator", signal: Signal, frame: Frame, at: int) -> None:
        self.evaluator = evaluator
        self.signal = signal
        self.frame = frame
        self.at = at
        self.node = frame.nodes[at]

    def seen_from(self, frame: Frame) -> "Site":
        return Site(self.evaluator, self.signal, frame, self.at)

    @property
    def span(self) -> Span:
        return span_of(self.frame, self.node)

    @cached_property
    def slots(self) -> dict[str, int]:
        """The parts that the source spells out here."""
        nodes = self.frame.nodes
        slots = slots_of(nodes, self.at)
        if self.node.op == "call" and (function := decorated(nodes, self._users, self.at)):
            slots["function"] = function
        outer = nodes[self._users[self.at]]
        # `tool(name="a")(function)` is a decorator that is applied by hand.
        if outer.op == "call" and outer.args[0] == self.at and outer.args[1:]:
            slots["function"] = outer.args[1]
        return slots

    @property
    def _users(self) -> list[int]:
        return self.evaluator.index(self.frame).users

    @property
    def _has_options(self) -> bool:
        return "description" in self.slots or any("inputschema" in map(slot_name, one.fields) for one in self._records)

    def captured(self, role: Role) -> Iterator[Value]:
        for slot in self.signal.captures.get(role, []):
            # Where the options are in a record, that record is no schema.
            if role == "parameters" and slot.isdigit() and self._has_options:
                continue
            if (value := self._slot(slot)) is not None and value != NULL:
                yield value

    def text(self, role: Role) -> Text | None:
        """The first capture that has words, or else the first that is text at all."""
        found = None
        for slot in self.signal.captures.get(role, []):
            value = self._slot(slot)
            # By position, an argument may be a schema or a function just as well.
            if (
                value is None
                or value == NULL
                or (slot.isdigit() and self.signal.kind == "tool" and not _may_be_text(value))
            ):
                continue
            text = prose(self.evaluator, value)
            if texts.has_words(text.parts):
                return text
            if found is None and slot in self.slots and isinstance(value, Opaque):
                text = self.evaluator.text(self.frame, self.slots[slot])
            found = found or text
        return found

    def holder(self) -> str:
        """The variable or key that the value is given to, through any calls that wrap it."""
        for name in takers(self.frame.nodes, self._users, self.at):
            if not name.endswith("()"):
                return "" if name.startswith("(") or name == "default" else name
        return ""

    def _slot(self, slot: str) -> Value | None:
        evaluator, node = self.evaluator, self.node
        if node.op in ("class", "extension"):
            return self._class_slot(slot)
        if slot in self.slots and (node.op != "record" or self.changed_later() == self.at):
            value = evaluator.value(self.frame, self.last_form(self.slots[slot]))
            return self._file(value) if self.signal.file else value
        if slot.isdigit():
            return None
        for record in self._records:
            for key, lazy in record.fields.items():
                if slot_name(key) == slot:
                    return evaluator.force(lazy)
        return None

    def _file(self, path: Value) -> Text | None:
        text = path if self.node.op == "import" else documents.load(self.evaluator, self.frame.path, path)
        literals = texts.literals_of(text.parts) if isinstance(text, Text) else []
        if not isinstance(text, Text) or not all(re.search(self.signal.file, part.path) for part in literals):
            return None
        if not literals or files.suffix(literals[0].path) not in files.YAML_SUFFIXES:
            return text
        # Keys, comments and one-word settings are not for the model.
        strings = [one for one in documents.strings_in(self.evaluator, text) if " " in (texts.plain(one) or "")]
        return texts.named(texts.as_lines(strings), text.name)

    def last_form(self, at: int) -> int:
        """A literal stands for the whole text that it is a piece of."""
        nodes = self.frame.nodes
        while self.node.op == "text" and (user := self._users[at]):
            if nodes[user].op not in ("join", "assign", "constant") and (nodes[user].op, nodes[user].name) != (
                "operator",
                "+",
            ):
                break
            at = user
        return self._with_additions(at) if self.node.op == "text" else at

    def _with_additions(self, at: int) -> int:
        """Text that starts a variable, or is added to one, stands for all that the variable comes to hold."""
        nodes = self.frame.nodes
        holder = at
        # From an argument of `text.append(…)` or of `new Builder(…)`, out to the variable.
        while nodes[holder].op not in ("assign", "constant") and (user := self._users[holder]):
            if nodes[user].op not in ("call", "member", "effect", "typed", "assign", "constant"):
                return at
            holder = user
        last = self.frame.body.last_value(nodes[holder].name) if nodes[holder].op in ("assign", "constant") else ABSENT
        whole = self.evaluator.value(self.frame, last) if last and self.frame.parent else None
        place = _place(self.span)
        has_it = isinstance(whole, Text) and any(
            (one.path, one.line, one.column) == place for one in texts.literals_of(whole.parts)
        )
        return last if has_it else at

    @cached_property
    def _records(self) -> list[Record]:
        """The records that it is, or is given, where their fields are not spelled here."""
        node, nodes = self.node, self.frame.nodes
        if node.op == "record":
            candidates = [self.changed_later()]
        elif node.op == "call":
            pairs = node.pairs[1:]
            candidates = [
                at for key, at in pairs if key in ("", KEYWORDS) and nodes[at].op not in ("text", "join", "function")
            ]
        else:
            return []
        return [value for at in candidates if isinstance(value := self.evaluator.value(self.frame, at), Record)]

    def changed_later(self) -> int:
        """A record as its variable last has it, if fields are put in after it is made."""
        nodes = self.frame.nodes
        variable = nodes[first := self._users[self.at]]
        last = self.frame.body.last_value(variable.name) if variable.op in ("assign", "constant") else ABSENT
        return last if last > first and nodes[nodes[last].args[0]].op in ("put", "choice") else self.at

    def _class_slot(self, slot: str) -> Value | None:
        evaluator = self.evaluator
        if slot == "doc":
            return (
                texts.literal(self.frame.nodes[self.node.under(DOC)].name, *_place(self.span))
                if self.node.under(DOC)
                else None
            )
        instance = self._instance
        names = [*(instance.fields if isinstance(instance, Record) else []), *self._member_names]
        name = next((name for name in names if slot_name(name).removeprefix("get") == slot), None)
        if name is None:
            return None
        value = evaluator.member(instance, name)
        is_getter = isinstance(value, Closure) and slot not in self.signal.captures.get(
            "signature", []
        ) + self.signal.captures.get("handler", [])
        return evaluator.invoke(value, None) if is_getter and isinstance(value, Closure) else value

    @cached_property
    def _instance(self) -> Value:
        return objects.instantiate(self.evaluator, Class(self.frame, self.at), None)

    @cached_property
    def _member_names(self) -> list[str]:
        return [key for cls in objects.lineage(self.evaluator, Class(self.frame, self.at)) for key in cls.node.keys]


def span_of(frame: Frame, node: Node) -> Span:
    return Span(frame.path, node.line, node.column, node.end_line, node.end_column)


def _place(span: Span) -> tuple[str, int, int]:
    return span.path, span.line, span.column


def _may_be_text(value: Value) -> bool:
    return isinstance(value, Text) or (isinstance(value, Opaque) and value.arguments is None)
